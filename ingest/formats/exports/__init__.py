"""What photo services hand out."""
