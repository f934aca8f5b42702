"""Language and vision models, word lists and metrics. Nothing here knows the graph."""
