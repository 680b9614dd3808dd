"""The Python front end.

Python's own `ast` reads the file first: it refuses cleanly what libcst can crash on, and is many
times cheaper. From it, `relevance` picks the statements that can matter, and `python_ast.scopes`
tells whose each name is. libcst then reads those statements alone, and places each piece exactly.

`walker` goes over them. The modules that it calls reach it again only through `Interpreter.run`,
`evaluate` and `assign`, so none of them imports it. Commands that the program starts go through
the Bash front end.
"""
