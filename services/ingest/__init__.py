"""Bring files into a library."""
