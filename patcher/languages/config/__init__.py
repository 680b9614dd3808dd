"""Config files: YAML, JSON, TOML and INI.

Each format's module reads text into the same `nodes`, which know where they are written, and says
how that format spells a value. `entries` makes them the tree's entries, with their edits.
"""
