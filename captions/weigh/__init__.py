"""Step 2: a probability for each word, name and phrase."""
