"""Scores against hidden captions, and the baselines."""
