"""From files to the graph: read, clean, find mentions, load, link."""
