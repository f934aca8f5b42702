"""The papers' captioning networks."""
