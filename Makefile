PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check --constraint constraints.txt --editable

.PHONY: run test lint notebooks

run: .venv/.run
	$(BIN)/pyramid demo

test: .venv/.dev
	$(BIN)/python -m pytest

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

notebooks: .venv/.notebooks
	$(BIN)/jupyter lab notebooks

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or later is needed: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv

.venv/.run: pyproject.toml constraints.txt | $(BIN)/python
	@echo "Installing into .venv. It takes a few minutes, once."
	$(INSTALL) .
	@touch $@

.venv/.%: pyproject.toml constraints.txt | $(BIN)/python
	@echo "Installing into .venv, with the $* extra. It takes a few minutes, once."
	$(INSTALL) ".[$*]"
	@touch $@ .venv/.run
