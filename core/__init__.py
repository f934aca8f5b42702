"""Records, settings, errors, and fetching and supervising local programs."""
