PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
INSTALLED := $(VENV)/.installed

PYTEST := $(BIN)/python -m pytest
QUICK := $(PYTEST) -m 'not slow'
PARALLEL := --numprocesses auto --maxprocesses 4 --dist worksteal

.PHONY: demo check test test-slow lint bytecode kernels install interfaces vehicle

demo: install
	$(BIN)/gaze-dynamics demo

# The quick check: no nodes, no public data sets, and no runs of whole commands.
WHOLE_COMMANDS := jobs cli benchmarks training docs/test_commands.py test_users_text.py
check: lint bytecode
	OMP_NUM_THREADS=1 $(QUICK) $(addprefix --ignore test/,nodes $(WHOLE_COMMANDS)) --no-data \
	  -q -rf $(PARALLEL)

# The tests of whole graphs watch the clock, so they have the machine to themselves. Without ROS
# the node tests would skip, which would hide a broken build.
test: bytecode interfaces
	OMP_NUM_THREADS=1 $(QUICK) --ignore test/nodes $(PARALLEL)
	$(BIN)/python -c 'import rclpy, gaze_dynamics.msg'
	$(QUICK) test/nodes --ignore test/nodes/whole_graph $(PARALLEL) --maxprocesses 2
	$(QUICK) test/nodes/whole_graph

# Long measurements, mostly on public data. Run them after changing a model or the face stage.
test-slow: bytecode interfaces
	OMP_NUM_THREADS=1 $(PYTEST) -m slow

# The tests start hundreds of processes, which would otherwise each compile the same code.
bytecode: install
	$(BIN)/python -m compileall -q gaze_dynamics

kernels: install
	PYTHONPATH=.:test $(BIN)/python -m support.kernels

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

install: $(INSTALLED)

$(BIN)/pip:
	$(PYTHON) -m venv $(VENV)

$(INSTALLED): pyproject.toml setup.py CMakeLists.txt package.xml $(wildcard cmake/* msg/* srv/*) \
  gaze_dynamics/pipeline/stages/__init__.py | $(BIN)/pip
	$(BIN)/pip install --editable '.[ros,batch,dev]'
	touch $@

# Other projects' messages, which the node tests publish. They stay out of $(VENV), each in a
# prefix that the tests use only where the real package is missing.
TOOLS := $(CURDIR)/build/interface-tools
interfaces: $(patsubst test/%/msg,build/%/built,$(wildcard test/interfaces/*/msg))

$(TOOLS)/installed: cmake/wheel_tools.txt
	$(PYTHON) -m venv $(TOOLS)
	$(TOOLS)/bin/pip install --quiet --requirement $< \
	  ros-jazzy-geometry-msgs==5.3.6 ros-jazzy-unique-identifier-msgs==2.5.0
	touch $@

build/interfaces/%/built: export PATH := $(TOOLS)/bin:$(PATH)
build/interfaces/%/built: export AMENT_PREFIX_PATH := $(TOOLS)
build/interfaces/%/built: test/interfaces/CMakeLists.txt test/interfaces/%/*/* $(TOOLS)/installed
	cmake -S test/interfaces -B $(@D)/work -G Ninja --log-level=WARNING -Wno-dev -DPACKAGE=$* \
	  -DBUILD_TESTING=OFF -DCMAKE_PREFIX_PATH=$(TOOLS) -DCMAKE_INSTALL_PREFIX=$(CURDIR)/$(@D) \
	  -DCMAKE_INSTALL_MESSAGE=NEVER -DPython3_EXECUTABLE=$(TOOLS)/bin/python -DPYTHON_INSTALL_DIR=python
	cmake --build $(@D)/work --target install > $(@D)/log || { cat $(@D)/log; false; }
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
