# A thin front over CMake's presets and scripts/dependencies.sh. CONTRIBUTING.md describes the targets.
JOBS ?= $(shell nproc)
VENV := build/venv/bin
PYTEST := $(VENV)/pytest --numprocesses $(JOBS) --dist loadgroup

.PHONY: all demo aarch64 test test-aarch64 test-address test-thread test-parsers test-full figures lint format clean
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

# The folders of the runtime's and the libraries' tests.
SANITIZED := blas collectives devices dnn fft gemm primitives programs random soak solver sparse_library

test-address test-thread: test-%: all
	@scripts/dependencies.sh sanitizers
	cmake --preset $* --log-level WARNING
	cmake --build --preset $* --parallel $(JOBS)
	ASAN_OPTIONS=handle_segv=0 TSAN_OPTIONS=handle_segv=0:report_signal_unsafe=0 ctest --test-dir build/$* --parallel $(JOBS) --output-on-failure
	SATEEN_BUILD="$(CURDIR)/build/$*" $(PYTEST) $(PYTEST_FLAGS) $(addprefix tests/,$(SANITIZED))

test-parsers: all
	@scripts/dependencies.sh sanitizers
	cmake --preset fuzz --log-level WARNING
	cmake --build --preset fuzz --parallel $(JOBS)
	$(PYTEST) --full tests/parsers tests/boosting/test_damaged_files.py

test: all
	@scripts/dependencies.sh test
	scripts/check_layering.py
	ctest --preset default --parallel $(JOBS)
	$(PYTEST) $(PYTEST_FLAGS)

test-full: PYTEST_FLAGS += --full
test-full: test

figures: all
	@scripts/dependencies.sh figures
	@scripts/dependencies.sh opencl
	$(VENV)/python benchmarks/figures/run.py $(FIGURES)

lint:
	@scripts/dependencies.sh lint
	JOBS=$(JOBS) scripts/lint.sh

format:
	@scripts/dependencies.sh lint
	scripts/lint.sh --format

clean:
	rm -rf build
