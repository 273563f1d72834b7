PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
INSTALLED := $(VENV)/.installed

.PHONY: demo test lint install

demo: install
	$(BIN)/gaze-dynamics demo

test: install
	$(BIN)/python -m pytest

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

install: $(INSTALLED)

$(BIN)/pip:
	$(PYTHON) -m venv $(VENV)

$(INSTALLED): pyproject.toml setup.py CMakeLists.txt package.xml $(wildcard msg/* srv/*) | $(BIN)/pip
	$(BIN)/pip install --editable '.[ros,dev]'
	touch $@
