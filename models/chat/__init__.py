"""Chat models with vision: behind an address, in this process, or through batch files."""
