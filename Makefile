# Each recipe is a plain command. On Windows, type it with .venv\Scripts for .venv/bin.
PYTHON ?= python3
BIN := .venv/bin

.PHONY: html pdf test lint lab handouts refresh seeds bench

html: install
	$(BIN)/jupyter-book build . --all --warningiserror --nitpick --keep-going

# The PDF is set from the run that made the site, so the two show the same numbers.
pdf: html
	$(BIN)/jupyter-book build . --builder pdflatex --warningiserror --nitpick

test: lint html
	$(BIN)/python -m pytest -n 2

lint: install-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

lab: install
	$(BIN)/python -m scripts.lab

handouts: install
	$(BIN)/python -m scripts.handouts

refresh: install
	$(BIN)/python -m scripts.refresh $(CHAPTERS)

seeds: install
	$(BIN)/python -m scripts.seeds $(CHAPTERS)

bench: install-dev
	$(BIN)/python -m scripts.bench $(CHAPTERS)

# Installing. When nothing is amiss, the installer is quick and silent.
.PHONY: install install-dev lock test-newest test-oldest

# Only a Python that was asked for by name replaces the one in a working .venv.
INSTALL = $(PYTHON) scripts/install.py$(if $(filter file,$(origin PYTHON)),, --this-python)
HELPERS_TESTS = $(sort $(wildcard $(patsubst helpers/%.py,tests/test_*%*.py,$(wildcard helpers/*.py))))

install:
	@$(INSTALL)

install-dev:
	@$(INSTALL) --dev

lock:
	$(INSTALL) --dev --unlocked
	$(BIN)/python -m scripts.installer.lock

test-newest:
	$(PYTHON) -m scripts.installer.extremes newest
	$(MAKE) test BIN=.venv-newest/bin --old-file=install --old-file=install-dev

test-oldest:
	$(PYTHON) -m scripts.installer.extremes oldest
	.venv-oldest/bin/python -m pytest -n 2 $(HELPERS_TESTS) lectures/03_*.ipynb
