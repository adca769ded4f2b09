PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --constraint constraints.txt

TRINO ?= .venv/trino

.PHONY: run test test-firefox test-trino lint bench

run: .venv/.site
	$(BIN)/workings serve

test: .venv/.dev
	$(BIN)/pytest --numprocesses auto

# The browser tests of formulas and pasting, in Firefox.
test-firefox: .venv/.dev | .venv/firefox-driver
	WORKINGS_BROWSER=firefox PYTHONPATH=.venv/firefox-driver $(BIN)/pytest \
		tests/browser/test_formulas.py tests/browser/test_pasting.py

# The Playwright of constraints.txt opens every window with a command that Firefox ESR lacks.
.venv/firefox-driver: | $(BIN)/python
	$(BIN)/python -m pip install --quiet --target $@ playwright==1.60.0

# The databases' suite, on a Trino coordinator and worker that live only as long as it runs.
test-trino: .venv/.dev | $(TRINO)/opt/trino-server
	$(BIN)/python -m tests.support.trino_cluster $(TRINO)

$(TRINO)/opt/trino-server:
	micromamba create --yes --prefix $(abspath $(TRINO)) --override-channels --channel conda-forge trino-server=434

lint: .venv/.dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache --no-logo

# `make bench ONLY=pages` runs one module of benchmarks/.
bench: .venv/.bench
	$(BIN)/python -m benchmarks $(ONLY)

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/.site: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) --editable .
	touch $@

.venv/.dev: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) --editable '.[dev]'
	touch $@ .venv/.site

.venv/.bench: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) --editable '.[bench]'
	touch $@ .venv/.dev .venv/.site
