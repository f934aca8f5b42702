"""Sentences with slots for names, and the wording of the people who fill them."""
