"""The Bash front end."""
