"""Forget a person, or preview what that would change."""
