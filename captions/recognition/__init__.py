"""Recognises names in a picture from its numbers, text and faces, and amends the weighed names."""
