"""Draft captions."""
