# Needs only Python 3.11 to 3.13 and make. The first target that you run sets up .venv.
PYTHON ?= python3
VENV ?= .venv
DATA ?= data
WAREHOUSE ?= warehouse
BIN := $(VENV)/bin
PIP := $(BIN)/python -m pip --disable-pip-version-check --quiet
PEER := build/splink
# mypy and the import rules cannot follow setuptools' mapping of folders to `badgelink.*`, but they follow links.
LINKS := $(addprefix build/source/badgelink/,app assets dbt_project orchestration)
API_LINK := build/source/badgelink/__init__.py

.PHONY: run test lint bench setup lock clean

run: setup
	$(BIN)/badgelink run "$(DATA)" --warehouse "$(WAREHOUSE)" $(ARGS)

# One process more than two cores need, as the tests of the UI mostly wait for Dagster's daemon.
test: setup
	$(BIN)/pytest --numprocesses 3 --dist loadfile --no-loadscope-reorder $(ARGS)

lint: setup | $(LINKS) $(API_LINK)
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	MYPYPATH=build/source $(BIN)/mypy --package badgelink --package benchmarks
	PYTHONPATH=build/source $(BIN)/lint-imports --no-logo

bench: setup $(PEER)/.installed
	$(BIN)/python -m benchmarks --splink $(PEER)/bin/python $(ARGS)

setup: $(VENV)/.installed

$(VENV)/.installed: requirements.lock pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(PIP) install --no-deps --requirement requirements.lock --editable .
	touch $@

# Splink is no dependency of the product, so it has an environment of its own.
$(PEER)/.installed: benchmarks/peer/requirements.txt
	$(PYTHON) -m venv $(PEER)
	$(PEER)/bin/python -m pip --disable-pip-version-check --quiet install --requirement $<
	touch $@

$(LINKS):
	mkdir -p $(@D)
	ln -sfn ../../../$(@F) $@

$(API_LINK):
	mkdir -p $(@D)
	ln -sfn ../../../api/$(@F) $@

# After a change to the dependencies in pyproject.toml. Needs uv. ARGS=--upgrade moves the other pins too.
lock:
	uv pip compile pyproject.toml --quiet --extra dev --universal --python-version 3.11 --no-annotate \
		--custom-compile-command "make lock" --output-file requirements.lock $(ARGS)

clean:
	rm -rf $(VENV) build
