"""Posts: as they were read, how they are found, and what surrounds one."""
