"""The Celery app, its one task, and the worker that watches over its processes."""
