"""The loop that applies a recipe, and what becomes an edit or a message. It writes nothing.

`mending.Engine` is the way in. It keeps three promises:

- Each rule sees the files as those before it left them (`rule_pass`, `pending_edits`).
- The result parses, and a second run would not change it. Fixes that stand in the way of that are
  dropped and reported, and the others are made (`conflicts`).
- A fault that is not mended is reported (`verdicts`, `ledger/`, `blind_spots`).
"""
