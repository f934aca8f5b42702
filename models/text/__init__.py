"""Taggers, parsers and dictionaries."""
