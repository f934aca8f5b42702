"""Ingest files into the graph: read them, clean their text, find names, load the posts and link entities."""
