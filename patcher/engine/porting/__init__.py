"""Making a script that picks its settings by chip build for this board too: `apply --port`.

It runs before the rules. It only copies and adds: the new arm is then the board's own, and the
rules mend it like any other. `port.py` is the way in. `defaults.py` also serves a run without
`--port`, which says where a script builds for another chip unless told.
"""

PORT = "port"  # in the place of a rule's id
WHY_PORT = "The script picks its settings by chip, and this board gets its own."
