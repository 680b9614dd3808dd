"""Rules, compiled from a recipe's TOML. A rule is a selector, conditions and an action.

The selector finds targets in a tree, the conditions sift them, and the action proposes what to do
with each. None of them decides what is done, or writes anything: that is the engine's.

Each selector and each action is one module, which also declares its keys.
"""
