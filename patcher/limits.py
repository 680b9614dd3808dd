"""Every limit on input and on the analysis. docs/values.md states those that users can meet."""

FILE_BYTES = 10_000_000
# Most of a large notebook is pictures, which are only skipped over.
NOTEBOOK_BYTES = 100_000_000
CONFIG_NESTING = 200
# Entries that one rule looks at in one config. Only YAML's merge keys make them repeat.
KEY_VISITS = 2_000_000
SHELL_NESTING = 200
# Levels of Python's own syntax tree, where each `elif` and each `+` is one.
PYTHON_NESTING = 600
# Pieces in one value, counting repeats.
VALUE_PIECES = 10_000
# Spellings of one word that are listed in full.
SPELLINGS = 512
# Pieces in all of those.
SPELLED_PIECES = 40_000
# Pieces in all the values that one rule looks at, and one more for each character of input.
SPELLED_IN_ALL = 100_000
# Ways in which the optional words of one command may be there, for a script that parses them.
ARGUMENT_LISTS = 64
# Times that a file is analysed again, each time with more of the names that it imports.
IMPORT_ROUNDS = 12
# Python statements on a file's way to a rule's call, its imports' too, for a walk across files.
# In a library nearly every module is on that way, and each would be walked with all the others.
TIED_STATEMENTS = 500
# The same for `inspect`, where no recipe narrows the way, and only one file is analysed.
INSPECTED_STATEMENTS = 2000
# Times that --port adds arms to one script, each time to the ladders inside the last ones.
PORT_ROUNDS = 10
# Values that all chips share, which --port tries to set again in the board's arm.
PORT_OVERRIDES = 20
# Nested calls of functions, sourced files and code in strings.
CALL_DEPTH = 120
# Times that a call is followed, where it is nested in this many others or more.
DEEP_CALL = 12
DEEP_CALL_VISITS = 250
# Statements that the analysis may visit: a base, and more for each character of input.
BASE_STEPS = 60_000
STEPS_PER_CHARACTER = 1
# Where the rules ask only for dotted names: after so many, values are no longer followed.
STEPS_FOR_NAMES = 2000
# In text that is not parsed: the words of one tool's calls, or the uses of one rule's names.
SIGHTINGS = 20_000
# Variables and imports that stand for one tool or module there. Each takes a search of the text.
OTHER_NAMES = 200
# Python frames. Enough to recurse through the deepest value and the deepest nesting above.
RECURSION = 60_000
# The same, for a parser that is written in C, whose frames would overflow the stack first.
C_RECURSION = 2000
# Matches of one pattern inside each other, where the outer one has to wait for the inner.
NESTED_MATCHES = 20
# Times that the rules run again on a file, each time without more of the fixes that conflict.
CONFLICT_ROUNDS = 10
# A fix that `learn` takes: its files, and the lines that it adds or removes.
LEARNT_FILES = 100
LEARNT_LINES = 2000
# Differences whose guesses are replayed. The changes of any further ones are named as not learnt.
LEARNT_DIFFERENCES = 300
# Changed things, old times new, that are each compared with each. More are taken side by side.
LEARNT_PAIRS = 40_000
# Unchanged files that are analysed because they use a variable of a changed one.
LEARNT_USERS = 10
