"""Spreadsheets and JSON Lines."""
