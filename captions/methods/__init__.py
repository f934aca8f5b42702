"""The three ways to a caption: `auto`, `paper` and `masked`."""
