"""From a fix that was made by hand to a recipe.

`sources/` reads the fix. `differences/` compares the trees before and after it, and guesses rules.
`search.py` keeps the guesses that, replayed, bring the old files nearer to the new. Start at
`lesson.py`.
"""
