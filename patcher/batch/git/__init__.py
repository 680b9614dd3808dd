"""What git would skip in a folder, worked out from its files.

git itself is never run: it may not be installed, and a repository's settings can make it run
programs. Start at `ignoring.py`.
"""
