"""Readers for the exports and API responses of photo services."""
