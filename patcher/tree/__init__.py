"""The argument tree: the calls in a script, and the values that may reach them.

It knows no language. A front end fills it, and rules read it. Each literal carries its span, the
way to quote text there, and the word that it is written in, so a rule edits Bash and Python alike
without asking which it is.
"""
