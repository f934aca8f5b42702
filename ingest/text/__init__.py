"""From the words of a post to the names in them."""
