"""Training: graph vectors, the template model and the masked model."""
