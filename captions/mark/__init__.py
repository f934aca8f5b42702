"""Step 5: the review level, its reason and the evidence."""
