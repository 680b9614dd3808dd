"""What Python's own `ast` tells of a file. That is cheap, so it comes before any walk."""
