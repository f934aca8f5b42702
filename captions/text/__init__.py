"""Sentences and phrases: how a caption is split, and the English that joins the pieces."""
