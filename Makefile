PYTHON ?= python3
BIN := .venv/bin
PIP := $(BIN)/python -m pip install --disable-pip-version-check --constraint constraints.txt
# GPU=1 takes the torch of the default index, which on Linux brings several GB of CUDA.
GPU ?=
TORCH_INDEX ?= https://download.pytorch.org/whl/cpu
TORCH := .venv/.torch-$(if $(filter-out 0,$(GPU)),gpu,cpu)

.PHONY: run test test-quick lint docs notebooks

run: .venv/.run | $(TORCH)
	$(BIN)/pyramid demo

test: .venv/.dev | $(TORCH)
	$(BIN)/python -m pytest --numprocesses 2 --dist worksteal

test-quick: .venv/.dev | $(TORCH)
	$(BIN)/python -m pytest --quick

lint: .venv/.dev | $(TORCH)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

docs: .venv/.dev | $(TORCH)
	NO_MKDOCS_2_WARNING=1 $(BIN)/mkdocs build --strict
	@echo "The site is in site/. To read and search it: $(BIN)/mkdocs serve"

notebooks: .venv/.notebooks | $(TORCH)
	$(BIN)/jupyter lab notebooks

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or later is needed: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv

# Once there is a build for a GPU, it stays.
.venv/.torch-cpu: constraints.txt | $(BIN)/python
	@test -e .venv/.torch-gpu || { echo "Installing PyTorch's CPU build. For a GPU: make GPU=1" && \
		$(PIP) --no-deps --retries 0 --timeout 5 --index-url $(TORCH_INDEX) torch; } || \
		echo "PyTorch's index did not answer, so torch comes from the default one. On Linux that can be several GB."
	@touch $@

.venv/.torch-gpu: constraints.txt | $(BIN)/python
	$(BIN)/python -m pip uninstall --quiet --yes torch
	$(PIP) torch
	@touch $@

.venv/.run: pyproject.toml constraints.txt | $(TORCH)
	@echo "Installing into .venv. It takes a few minutes, once."
	$(PIP) --editable .
	@touch $@

.venv/.dev .venv/.notebooks: .venv/.%: pyproject.toml constraints.txt | $(TORCH)
	@echo "Installing into .venv, with the $* extra. It takes a few minutes, once."
	$(PIP) --editable ".[$*]"
	@touch $@ .venv/.run
