"""Entity linking: resolve names to entities, and find their relations."""
