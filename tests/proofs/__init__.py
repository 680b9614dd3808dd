"""The recipes, run against the real packages. `make prove` starts them; see docs/proofs.md."""
