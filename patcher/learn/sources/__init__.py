"""Where a fix comes from: two files or folders, two texts, or git."""
