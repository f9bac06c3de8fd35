# Every target sets up .venv for itself. It needs Python 3.11 or newer: make PYTHON=python3.12 test
PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check --constraint constraints.txt
# No marker can tell Alpine or a 32-bit Python from its neighbours, so pip is asked whether there is a wheel.
HAS_GRAPHVIZ := $(INSTALL) --dry-run --only-binary :all: pygraphviz 2>/dev/null
ALL_BUT_GRAPHVIZ := $(BIN)/python -c 'import tomllib; p = tomllib.load(open("pyproject.toml", "rb"))["project"]; x = p["optional-dependencies"]; \
	print(*(r for r in p["dependencies"] + x["postgres"] + x["practice"] if "pygraphviz" not in r), sep="\n")'

.PHONY: run setup quick test check test-postgres coverage leaks bench docs

run: .venv/installed-run
	@$(BIN)/tagscene

setup: .venv/installed-run
	@$(BIN)/tagscene setup

# The rules and one whole episode; or, with FEATURE=pathways, that feature's own tests.
QUICK := $(if $(FEATURE),$(wildcard tests/*/$(FEATURE)),tests/engine tests/conversations/hand --ignore tests/engine/test_random_play.py)

quick: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/pytest --numprocesses auto --dist worksteal $(or $(QUICK),$(error No tests for $(FEATURE)))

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

leaks: .venv/installed-dev
	LEAKS_GAMES=40 LEAKS_STEPS=500 $(BIN)/pytest --numprocesses auto tests/conversations/*/test_random_*.py

bench: .venv/installed-dev
	$(BIN)/python -m tests.benchmarks

docs: .venv/installed-dev
	$(BIN)/python -m tests.support.reference

.venv/installed-run: pyproject.toml constraints.txt | $(BIN)/pip
	@echo "Installing Tagscene into .venv. This takes a minute, once."
	@if $(HAS_GRAPHVIZ); then $(INSTALL) --editable '.[postgres,practice]'; else \
		echo "pip found no pygraphviz for this system, so the map will come as text."; \
		$(ALL_BUT_GRAPHVIZ) > .venv/needed.txt && $(INSTALL) --requirement .venv/needed.txt \
		&& $(INSTALL) --no-deps --editable .; fi
	@touch $@

.venv/installed-dev: pyproject.toml constraints.txt | $(BIN)/pip
	$(INSTALL) --editable '.[dev]'
	@touch $@ .venv/installed-run

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Tagscene needs Python 3.11 or newer. Name one: make PYTHON=python3.12")'
	$(PYTHON) -m venv .venv
