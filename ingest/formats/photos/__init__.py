"""Photo files, their sidecars and their folders."""
