"""Finding, validating and resolving recipes."""
