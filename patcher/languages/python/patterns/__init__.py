"""Patterns: finding code of a given shape in a program that was walked, and rewriting it.

`finding` gives the matches. `shapes` compares the syntax, `names` says what a name refers to, and
`object_types` what a placeholder holds. Unless a match is `done_already`, or `safety` objects,
`rewriting` makes its edits from the text that `rendering` gives. `imports` follows up once it is
known which of them are made.
"""
