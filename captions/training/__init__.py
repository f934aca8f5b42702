"""What the papers' networks learn to write."""
