# Every target sets up .venv for itself. It needs Python 3.11 or newer: make PYTHON=python3.12 test
PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check --constraint constraints.txt

.PHONY: run test check test-postgres coverage bench docs

run: .venv/installed-run
	@$(BIN)/tagscene

test: check
	$(BIN)/pytest --numprocesses auto --dist worksteal

check: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

test-postgres: .venv/installed-dev
	$(BIN)/python -m tests.support.postgres

coverage: .venv/installed-dev
	$(BIN)/pytest --numprocesses auto --dist worksteal --cov --cov-report term-missing:skip-covered

bench: .venv/installed-dev
	$(BIN)/python -m tests.benchmarks

docs: .venv/installed-dev
	$(BIN)/python -m tests.support.reference

.venv/installed-run: pyproject.toml constraints.txt | $(BIN)/pip
	@echo "Installing Tagscene into .venv. This takes a minute, once."
	@$(INSTALL) --editable '.[postgres,practice]'
	@touch $@

.venv/installed-dev: pyproject.toml constraints.txt | $(BIN)/pip
	$(INSTALL) --editable '.[dev]'
	@touch $@ .venv/installed-run

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Tagscene needs Python 3.11 or newer. Name one: make PYTHON=python3.12")'
	$(PYTHON) -m venv .venv
