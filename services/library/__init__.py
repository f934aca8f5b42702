"""Open, protect, back up and stop a library."""
