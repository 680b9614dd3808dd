"""Each place where a fault is still spelled after the rules have run is harmless, or is reported.

It starts from the text, not from what the rules found. `accounts` says what the analysis has shown
to be harmless. Of the rest, `stray_values` and `stray_flags` name the way that a fault took, and
`sightings` reads roughly what no front end has followed, which may be a whole file.
"""
