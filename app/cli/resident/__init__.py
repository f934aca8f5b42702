"""The resident process, which keeps the models loaded from one command to the next."""
