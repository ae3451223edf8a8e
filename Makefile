# A thin front over CMake's presets and scripts/dependencies.sh. CONTRIBUTING.md describes the targets.
JOBS ?= $(shell nproc)
VENV := build/venv/bin
PYTEST := $(VENV)/pytest --numprocesses $(JOBS) --dist loadgroup

.PHONY: all demo aarch64 test test-aarch64 test-full lint format clean
.NOTPARALLEL:

all:
	@scripts/dependencies.sh build
	cmake --preset default --log-level WARNING
	cmake --build --preset default --parallel $(JOBS)

demo:
	@scripts/dependencies.sh demo
	cmake --preset demo --log-level WARNING
	cmake --build --preset demo --parallel $(JOBS)
	build/bin/sateen run examples/nbody.cu

aarch64: all
	@scripts/dependencies.sh aarch64
	@scripts/aarch64_libraries.sh
	cmake --preset aarch64 --log-level WARNING
	cmake --build --preset aarch64 --parallel $(JOBS)

test-aarch64: aarch64
	$(PYTEST) --full tests/shipping/test_aarch64.py

test: all
	@scripts/dependencies.sh test
	scripts/check_layering.py
	ctest --preset default --parallel $(JOBS)
	$(PYTEST) $(PYTEST_FLAGS)

test-full: PYTEST_FLAGS += --full
test-full: test

lint:
	@scripts/dependencies.sh lint
	JOBS=$(JOBS) scripts/lint.sh

format:
	@scripts/dependencies.sh lint
	scripts/lint.sh --format

clean:
	rm -rf build
