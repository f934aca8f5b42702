"""Step 5: checks the names, numbers and dates of a draft against its brief, and may refuse it."""
