"""Watch a folder: draft the photos that land in it, and send finished ones to the wire."""
