# A short front for CMake. Each target first installs whatever it lacks.
#
#   make            build/whorl and build/whorl-mpi; MPI=OFF leaves out the second, and
#                   OPENCL=OFF the OpenCL kernel
#   make install    into PREFIX, /usr/local by default; make deb builds a Debian package
#   make demo       enrol, search and draw; PRINTS=dir LATENT=file uses your own files
#   make test       unit and end-to-end tests, plain and under the sanitizers
#   make test-gpu   the CUDA tests, plain and under compute-sanitizer; a skip is a failure
#   make wheel      a Python wheel with its libraries inside, in dist/; it needs micromamba on the PATH
#   make check-wheel  try that wheel in a bare Debian 12 tree, and pip install of the last commit
#   make windows    build-windows/whorl.exe and whorl.dll, and a zip that needs nothing else
#   make check-windows  the unit tests and that zip under Wine, against the build for Linux
#   make check-clients  build and run the Java and .NET clients; it needs dotnet on the PATH
#   make check-api  validate openapi.json, and send each route EXAMPLES generated requests
#   make tsan       the server's tests and a short load, under ThreadSanitizer
#   make portability  build and test with Clang, without each optional part, and for Arm
#   make fuzz       fuzz every parser for SECONDS_EACH
#   make lint       formatting and static analysis; make lint-quick leaves out clang-tidy
#   make accuracy   error rates on the real prints in DATA; DEVICE=cpu or cuda, and FAST=1
#   make bench      the speed of extracting, searching, serving and filtering
#   make bench-gpu  the same on the GPU, with ten million prints to search
#   make clean

DATA ?= $(or $(WHORL_DATA),../shared/data)
DEVICE ?= auto
WERROR ?= OFF
PREFIX ?= /usr/local
MPI ?= ON
OPENCL ?= ON
SECONDS_EACH ?= 600
EXAMPLES ?= 100
# A Python with the peers: OpenCV, ONNX Runtime, PyTorch and CuPy. Those that it lacks are left out.
PEER_PYTHON ?= .venv/bin/python
# One with scikit-image, the peer of LBP-TOP.
SKIMAGE_PYTHON ?= /usr/bin/python3
# The commit that `make bench` compares with: version 1.0.0.
BASELINE ?= 531f7b9
JOBS ?= $(shell nproc)

export CMAKE_GENERATOR ?= Ninja
export WHORL_DATA := $(if $(filter /%,$(firstword $(DATA))),,$(CURDIR)/)$(DATA)

CONFIGURE = cmake -S . --log-level=WARNING -DWHORL_WERROR=$(WERROR) -DWHORL_MPI=$(MPI) \
	-DWHORL_OPENCL=$(OPENCL) -DWHORL_PYTHON=OFF
BUILD = cmake --build build -j $(JOBS)
PYTEST = .venv/bin/pytest -n $(JOBS) --dist worksteal
SOURCES = $(shell find include src apps examples tests bench train -name '*.[ch]' -o -name '*.cu' -o -name '*.cuh')

.PHONY: all install deb demo test test-gpu check-wheel tsan portability fuzz lint-quick lint accuracy \
	wheel windows check-windows check-clients check-api bench bench-gpu clean
.NOTPARALLEL:

all:
	@scripts/install-missing build
	@scripts/install-missing formats || echo 'Going on without some formats; see whorl doctor.'
	@test $(MPI) = OFF || scripts/install-missing mpi || echo 'Going on without whorl-mpi.'
	@test $(OPENCL) = OFF || scripts/install-missing opencl || echo 'Going on without OpenCL.'
	$(CONFIGURE) -B build
	$(BUILD) --target programs

# An earlier sudo make install leaves a manifest that only root can write.
install: all
	@rm -f build/install_manifest.txt
	cmake --install build --prefix "$(PREFIX)"
	@test -n "$(DESTDIR)" || test "$$(id -u)" != 0 || ldconfig

deb: all
	@scripts/install-missing deb
	cd build && cpack

# Unexpanded, since a path may hold a dollar sign.
override export PRINTS := $(value PRINTS)
override export LATENT := $(value LATENT)
demo: all
	@scripts/demo

# Tests share the cores, so a thread that spins while it waits only slows the others.
test: export OMP_WAIT_POLICY = passive
test:
	@scripts/install-missing build formats $(if $(filter OFF,$(MPI)),,mpi) test deb python module venv \
		$(if $(filter OFF,$(OPENCL)),,opencl)
	$(CONFIGURE) -B build -DWHORL_TESTS=ON -DWHORL_PYTHON=ON -DPython_EXECUTABLE="$$PWD/.venv/bin/python"
	$(BUILD)
	scripts/unit-tests build $(JOBS)
	WHORL=build/whorl $(PYTEST)
	WHORL=build/whorl .venv/bin/pytest tests/python
	$(CONFIGURE) -B build-asan -DWHORL_TESTS=ON -DWHORL_SANITIZE=ON
	cmake --build build-asan -j $(JOBS)
	scripts/unit-tests build-asan $(JOBS)
	WHORL=build-asan/whorl $(PYTEST) -m sanitized

test-gpu:
	@scripts/install-missing build test python venv
	$(CONFIGURE) -B build -DWHORL_TESTS=ON
	$(BUILD)
	scripts/gpu-tests build $(JOBS)

wheel:
	@scripts/install-missing manylinux
	CMAKE_BUILD_PARALLEL_LEVEL=$(JOBS) packaging/wheel/build

check-wheel: wheel
	@scripts/install-missing build python module wheel tree
	scripts/check-wheel dist/whorl-*.whl
	CMAKE_BUILD_PARALLEL_LEVEL=$(JOBS) scripts/check-pip-install

windows:
	@scripts/install-missing windows
	packaging/windows/build-libraries build-windows/libraries $(JOBS)
	$(CONFIGURE) -B build-windows --toolchain cmake/mingw.cmake -DWHORL_TESTS=ON -DWHORL_CUDA=OFF \
		-DWHORL_MPI=OFF -DWHORL_OPENCL=OFF -DWINDOWS_LIBRARIES="$$PWD/build-windows/libraries"
	cmake --build build-windows -j $(JOBS) --target programs whorl-shared
	cd build-windows && rm -f whorl-*.zip && cpack

check-windows: all windows
	@scripts/install-missing wine python venv
	cmake --build build-windows -j $(JOBS) --target tests/all
	scripts/check-windows $(JOBS)

check-clients: all
	@scripts/install-missing java python venv
	@command -v dotnet >/dev/null || { echo 'Put the .NET 8 SDK on the PATH; see docs/internals/testing.md.'; false; }
	WHORL=build/whorl $(PYTEST) tests/cli/test_clients.py

check-api: all
	@scripts/install-missing test python wheel
	python3 -m venv build-api
	build-api/bin/pip install --quiet --disable-pip-version-check -r scripts/api-requirements.txt
	PATH="$$PWD/build-api/bin:$$PATH" scripts/check-api build/whorl $(EXAMPLES)

# GCC's OpenMP hides its locks from the sanitizer. Clang's shows them, through its tool Archer.
tsan: export OMP_TOOL_LIBRARIES = /usr/lib/llvm-14/lib/libarcher.so
tsan: export TSAN_OPTIONS = halt_on_error=1 ignore_noninstrumented_modules=1
tsan:
	@scripts/install-missing build fuzz test python venv
	$(CONFIGURE) -B build-tsan -DCMAKE_C_COMPILER=clang-14 -DWHORL_TSAN=ON -DWHORL_TESTS=ON \
		-DWHORL_CUDA=OFF -DWHORL_MPI=OFF -DWHORL_OPENCL=OFF
	cmake --build build-tsan -j $(JOBS) --target whorl-cli resident-changes resident-queue \
		search-search search-people
	build-tsan/tests/resident-changes
	build-tsan/tests/resident-queue
	build-tsan/tests/search-search
	build-tsan/tests/search-people
	WHORL=build-tsan/whorl $(PYTEST) -m sanitized tests/cli/test_server*.py
	python3 bench/load.py --whorl build-tsan/whorl --prints 10 --seconds 20 --fast

portability:
	@scripts/install-missing build mpi opencl test fuzz arm python venv
	scripts/portability $(JOBS)

fuzz: all
	@scripts/install-missing fuzz
	cmake -S . -B build-fuzz --log-level=WARNING -DCMAKE_C_COMPILER=clang-14 -DWHORL_FUZZ=ON -DWHORL_MPI=OFF
	cmake --build build-fuzz -j $(JOBS) --target fuzz
	scripts/fuzz $(JOBS) $(SECONDS_EACH)

# These need no build.
lint-quick:
	@scripts/install-missing lint python venv
	python3 scripts/check_includes.py
	@echo clang-format; clang-format-14 --dry-run --Werror $(SOURCES)
	.venv/bin/ruff format --check .
	.venv/bin/ruff check .
	.venv/bin/mypy
	tsc --checkJs --noEmit -p apps/server/page

lint: lint-quick
	@scripts/install-missing build formats mpi opencl test
	$(CONFIGURE) -B build -DWHORL_TESTS=ON
	@echo clang-tidy; scripts/tidy $(JOBS) $(filter %.c,$(SOURCES))

accuracy: all
	@scripts/install-missing python
	python3 bench/accuracy.py --whorl build/whorl --data "$(DATA)" --device $(DEVICE) $(if $(FAST),--fast)

ROLLED_PRINT = "$(DATA)/formats/wsq/nist/rate075/cmp00008.wsq"
REAL_SETS = $(foreach set,scenes marks,--marks "$(DATA)/$(set)/probes" "$(DATA)/$(set)/truth.csv") \
	$(foreach set,markup inked,--probes "$(DATA)/$(set)/probes" "$(DATA)/$(set)/truth.csv")

build-baseline/$(BASELINE)/whorl:
	mkdir -p $(@D)/source
	git archive $(BASELINE) | tar -x -C $(@D)/source
	cmake -S $(@D)/source -B $(@D) --log-level=WARNING -DWHORL_CUDA=OFF
	cmake --build $(@D) -j $(JOBS) --target whorl-cli

bench: all build-baseline/$(BASELINE)/whorl
	@scripts/install-missing bench
	$(BUILD) --target bench-decode bench-extract bench-mindtct bench-core bench-search bench-filter \
		bench-enrol bench-network bench-recall
	build/bench-decode
	build/bench-extract
	build/bench-enrol cpu
	build/bench-mindtct "$(DATA)/verify/fvc2002-db1"
	build/bench-core
	build/bench-search cpu
	python3 bench/released.py build-baseline/$(BASELINE)/whorl $(ROLLED_PRINT)
	build/bench-recall cpu "$(DATA)/gallery" 100000 $(REAL_SETS)
	@scripts/install-missing python venv
	python3 bench/load.py --device cpu
	$(PEER_PYTHON) bench/filters.py cpu
	$(PEER_PYTHON) bench/networks.py cpu
	$(BUILD) --target bench-lbptop
	$(SKIMAGE_PYTHON) bench/lbptop.py cpu

bench-gpu: all
	$(BUILD) --target bench-enhance bench-search bench-exhaustive bench-filter bench-enrol \
		bench-network bench-marks bench-recall
	build/bench-enhance
	build/bench-enrol gpu
	build/bench-search gpu
	build/bench-marks gpu "$(DATA)/gallery" 10000000 $(REAL_SETS)
	build/bench-recall gpu "$(DATA)/gallery" 1000000 $(REAL_SETS)
	build/bench-exhaustive
	@scripts/install-missing python venv
	python3 bench/load.py --device cuda
	$(PEER_PYTHON) bench/filters.py gpu
	$(PEER_PYTHON) bench/networks.py gpu
	@scripts/install-missing bench
	$(BUILD) --target bench-lbptop
	$(SKIMAGE_PYTHON) bench/lbptop.py opencl

clean:
	rm -rf build build-api build-arm build-asan build-clang build-fuzz build-tsan .mypy_cache .pytest_cache .ruff_cache
	rm -rf build-baseline build-wheel build-windows dist
