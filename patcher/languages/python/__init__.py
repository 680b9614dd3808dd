"""The Python front end.

Python's own `ast` reads the file first: it refuses cleanly what libcst can crash on, and is many
times cheaper. From it, `relevance` picks the statements that can matter, and `scopes` tells whose
each name is. libcst then reads those statements alone, and gives each piece's exact place.

`walker` goes over them. The modules that it calls reach it again only through `Interpreter.run`,
`evaluate` and `assign`, so none of them imports it. Commands that the program starts go through
the Bash front end.
"""
