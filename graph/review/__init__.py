"""Drafts, and what editors do with them."""
