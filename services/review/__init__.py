"""What an editor does with drafts."""
