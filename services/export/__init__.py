"""Export captions to photos, sidecars and tables."""
