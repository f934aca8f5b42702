"""What an editor does in the admin."""
