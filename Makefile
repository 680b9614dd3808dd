PYTHON ?= python3
BIN := .venv/bin
IS_NEW_ENOUGH := -c 'import sys; sys.exit(sys.version_info < (3, 11))'

.PHONY: demo test prove lint docs bench

demo: .venv/with-test
	@cd fixtures/clip-text && ../../$(BIN)/patcher apply g520 --dry-run compile.text_encoder.fp.sh

test: .venv/with-test
	$(BIN)/python -m pytest -q

prove: .venv/with-test
	$(BIN)/python -m pytest -v tests/proofs $(ARGS)

lint: .venv/with-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

docs: .venv/with-test
	$(BIN)/python docs/generate.py

bench: .venv/with-bench
	$(BIN)/python benchmarks/run.py $(ARGS)

$(BIN)/python:
	@$(PYTHON) $(IS_NEW_ENOUGH) || { \
	  echo "patcher needs Python 3.11 or newer, which '$(PYTHON)' is not. Name one:"; \
	  echo "    make $(or $(MAKECMDGOALS),demo) PYTHON=/path/to/python3.12"; \
	  echo "docs/install.md says how to get one, without touching the system's."; \
	  exit 1; } >&2
	@$(PYTHON) -m venv .venv || { rm -rf .venv; exit 1; }

.venv/with-%: pyproject.toml | $(BIN)/python
	@$(BIN)/python $(IS_NEW_ENOUGH) || { \
	  echo ".venv has a Python older than 3.11. Remove it (rm -r .venv), and run make again."; \
	  exit 1; } >&2
	@echo "Installing into .venv" >&2
	@$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable '.[$*]'
	@touch $@
