"""Mend the scripts that compile AI models for edge boards. The public surface is the command."""

__version__ = "0.2.0"
