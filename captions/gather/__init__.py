"""Step 1: the captions, names, phrases and pictures that may say something about a photo."""
