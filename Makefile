PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --constraint constraints.txt

TRINO ?= .venv/trino

.PHONY: run test test-trino lint bench

run: .venv/.site
	$(BIN)/workings serve

test: .venv/.dev
	$(BIN)/pytest --numprocesses auto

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
