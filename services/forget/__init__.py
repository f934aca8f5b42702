"""Work out what forgetting a person would change."""
