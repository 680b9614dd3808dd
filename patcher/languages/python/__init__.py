"""Python to the argument tree."""
