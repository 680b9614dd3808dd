"""The Bash front end.

Reading takes three steps, as no one parser reads all of Bash rightly. `scan` finds the quotes and
expansions, and masks them with filler of the same length, so offsets in the mask are offsets in the
file. `outline` has tree-sitter find the statements in the mask. `split` has bashlex part a command
into its words and redirections.

`walker` then goes over the statements that `relevance` picks. The modules that it calls reach it
again only through `Shell.run`, so none of them imports it.
"""
