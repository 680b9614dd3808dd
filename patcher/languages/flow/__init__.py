"""Control flow for every front end: which assignments reach a point.

A script is walked once, down every branch. After each arm a journal takes its changes back, and the
arms' values are then merged into choices. So a branch costs only as much as its arms change.

That works only if all that a script can change is stored through `Flow.set`: variables, but also
exports, functions and the contents of lists. What is kept elsewhere leaks from one arm to the next.
"""
