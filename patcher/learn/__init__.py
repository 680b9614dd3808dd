"""From a fix that was made by hand to a recipe."""
