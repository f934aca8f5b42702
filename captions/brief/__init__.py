"""Step 3: the facts of one photo, as a plain record. A writer sees nothing else but the picture."""
