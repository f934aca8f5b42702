"""Store posts, find them, and read the posts around one."""
