"""Step 5: ties the names, numbers and dates of a draft to its brief, or refuses it."""
