"""Names: how aliases become entities, and the edges that entities have."""
