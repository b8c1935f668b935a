PYTHON ?= python3

# A sourced ROS would mix its libraries with the wheels in .venv.
unexport AMENT_PREFIX_PATH CMAKE_PREFIX_PATH COLCON_PREFIX_PATH LD_LIBRARY_PATH PYTHONPATH
unexport RMW_IMPLEMENTATION ROS_DISTRO ROS_PYTHON_VERSION ROS_VERSION _ROS_WHEELS_BOOTSTRAP_COMPLETE

.PHONY: demo test install system-packages

demo: install
	.venv/bin/sava demo

test: install
	.venv/bin/ruff check .
	.venv/bin/ruff format --check .
	sh resource/test-browser.sh & .venv/bin/mypy && wait $$!
	.venv/bin/lint-imports
	OMP_NUM_THREADS=1 .venv/bin/pytest test/unit -n 2 --dist loadfile
	.venv/bin/pytest test/integration

install: .venv/installed

system-packages:
	@PYTHON="$(PYTHON)" sh resource/system-packages.sh

.venv/installed: setup.py setup.cfg requirements.txt pyproject.toml CMakeLists.txt $(wildcard msg/* srv/* launch/*.py config/*) | system-packages
	$(PYTHON) -m venv .venv
	.venv/bin/pip install --quiet --editable ".[dev]"
	touch $@
