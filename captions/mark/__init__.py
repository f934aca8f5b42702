"""Step 6: the review level, its reason and the evidence."""
