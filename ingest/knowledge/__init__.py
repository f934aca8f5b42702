"""Rosters, knowledge bases and DBpedia Spotlight."""
