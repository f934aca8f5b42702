"""Step 4: the writers. Each turns a brief into a caption and an alt text."""
