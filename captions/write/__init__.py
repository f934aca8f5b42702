"""Step 4: one sentence in the desk's own style."""
