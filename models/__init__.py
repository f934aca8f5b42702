"""Language and vision models, word lists and metrics. Nothing here imports the graph."""
