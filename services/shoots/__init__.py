"""Shoots: upload files to one, look at them, correct it, draft it and delete it."""
