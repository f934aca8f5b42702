"""Score drafts and trained models."""
