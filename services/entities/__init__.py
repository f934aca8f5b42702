"""Look up and correct names and keywords."""
