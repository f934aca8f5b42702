"""Clean a post's text, and find and classify the names in it."""
