"""From the graph to a caption: gather, weigh, brief, write, check and mark."""
