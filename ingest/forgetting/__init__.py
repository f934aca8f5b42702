"""Tell one person's name from those of relatives, and of things that are named after them."""
