"""Jobs: submitting and watching them, and what a worker does with a chunk."""
