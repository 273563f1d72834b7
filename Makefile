PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
INSTALLED := $(VENV)/.installed

.PHONY: demo test lint install vehicle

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

# The pip libraries for a colcon build. The distribution's NumPy and OpenCV stay, because its
# cv_bridge is compiled against them.
VEHICLE_VENV ?= .venv-vehicle
define VEHICLE_REQUIREMENTS
import numpy, tomllib
wanted = tomllib.load(open("pyproject.toml", "rb"))["project"]["dependencies"]
print(*(line for line in wanted if "opencv" not in line), f"numpy=={numpy.__version__}", sep="\n")
endef
export VEHICLE_REQUIREMENTS

vehicle:
	$(PYTHON) -m venv --system-site-packages $(VEHICLE_VENV)
	$(VEHICLE_VENV)/bin/python -c "$$VEHICLE_REQUIREMENTS" > $(VEHICLE_VENV)/requirements.txt
	$(VEHICLE_VENV)/bin/pip install --requirement $(VEHICLE_VENV)/requirements.txt
