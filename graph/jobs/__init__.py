"""Jobs, their chunks and the workers, as nodes with no edges. This is the only record of what is done."""
