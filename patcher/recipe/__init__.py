"""From a recipe's TOML to checked objects: finding it, validating it, and resolving its includes.

Each key is declared once, with its type and its help. Validation, error messages and the JSON
Schema all come from that. The keys of a rule are declared by its selector and its action, in
`rules/`, so a rule leaves this package as a plain table.
"""
