"""One module for each kind of selector. `base.Selector` says what such a module must state."""
