"""The pretrained models that look at pictures."""
