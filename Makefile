PYTHON ?= python3
BIN := .venv/bin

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
	@$(PYTHON) -m venv .venv

.venv/with-%: pyproject.toml | $(BIN)/python
	@echo "Installing into .venv" >&2
	@$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable '.[$*]'
	@touch $@
