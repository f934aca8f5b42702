"""Look up, correct and forget names."""
