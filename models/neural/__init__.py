"""The two papers' networks: their features, training, checkpoints and decoding."""
