"""The programs that Cutline fetches and runs."""
