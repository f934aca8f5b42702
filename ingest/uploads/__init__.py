"""Read the files that have been uploaded to a shoot."""
