"""The Flask admin and its JSON API."""
