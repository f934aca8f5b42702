"""One function per use case. Progress is a callback."""
