# Each target makes the virtual environment that it needs, and rebuilds what has changed.
PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
# The checkout's own path may have spaces, so recipes use relative paths and quote any other.
ABSOLUTE_BIN := $(abspath $(BIN))
PIP := $(BIN)/pip --quiet --disable-pip-version-check
CYTHON := $(shell find dungeon_fast -name '*.pyx' -o -name '*.px[di]')
CORE := $(CYTHON) $(shell find dungeon_fast -name '*.h') setup.py

# A failed compile is an error here, not a quiet fall back to pure Python.
export DUNGEON_FAST_REQUIRE_BUILD := 1
export PATH := $(ABSOLUTE_BIN):$(PATH)

.PHONY: run dev test lint peers sanitize fuzz planted packages versions wheels windows arm bench race scale clean
.SECONDARY:

run: $(VENV)/built
	$(BIN)/dungeon-fast examples/sample.in

# It replaces the usual build, which any other target then makes again.
dev: $(VENV)/has-test
	rm -f $(VENV)/built
	DUNGEON_FAST_DEVELOP=1 $(PIP) install --no-build-isolation --editable .

test: lint $(VENV)/built $(VENV)/has-test $(VENV)/has-numba
	$(BIN)/pytest --numprocesses=auto --maxprocesses=4

lint: $(VENV)/has-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/cython-lint $(CYTHON)
	$(BIN)/mypy
	$(BIN)/mypy --platform win32

peers: $(VENV)/built $(VENV)/has-test $(VENV)/has-peers
	DUNGEON_FAST_PEERS=1 $(BIN)/pytest tests/project/test_peers.py

# The instrumented package stands apart, in front of the usual one. Python itself is not
# instrumented, so the runtime is preloaded, and what Python never frees is no leak.
SANITIZED := PYTHONPATH="$(abspath build/sanitized/lib)" DUNGEON_FAST_SANITIZE=1 \
	PYTHONMALLOC=malloc ASAN_OPTIONS=detect_leaks=0:allocator_may_return_null=1 \
	LD_PRELOAD="$(shell gcc -print-file-name=libasan.so) $(shell gcc -print-file-name=libstdc++.so)"

sanitize: $(VENV)/built $(VENV)/has-test
	CC=gcc DUNGEON_FAST_SANITIZE=1 $(BIN)/python setup.py --quiet build \
		--build-base build/sanitized --build-lib build/sanitized/lib --force
	$(SANITIZED) $(BIN)/pytest --capture=sys --numprocesses=auto --maxprocesses=4

FUZZ_SECONDS ?= 600
fuzz: $(VENV)/built $(VENV)/has-fuzz
	$(BIN)/python tests/fuzz/campaign.py --seconds $(FUZZ_SECONDS)

planted: $(VENV)/built $(VENV)/has-fuzz
	$(BIN)/python tests/fuzz/campaign.py --planted

packages: $(VENV)/has-packages
	PYTHON="$(ABSOLUTE_BIN)/python" sh tests/tools/packages.sh

versions:
	sh tests/tools/versions.sh

wheels: $(VENV)/has-wheels
	PYTHON="$(ABSOLUTE_BIN)/python" sh tests/tools/platforms.sh wheels

windows arm: $(VENV)/has-wheels
	PYTHON="$(ABSOLUTE_BIN)/python" sh tests/tools/platforms.sh $@

BENCH_OPTIONS ?=
bench: $(VENV)/built $(VENV)/has-bench
	$(BIN)/pytest bench --benchmark-columns=min,median,rounds --benchmark-name=short \
		$(BENCH_OPTIONS)

RACES ?= all
RELEASE ?= 58d043c
RELEASED := build/release-$(RELEASE)
race: $(VENV)/built $(VENV)/has-bench $(if $(filter all release_%,$(RACES)),$(RELEASED))
	DUNGEON_FAST_RELEASE=$(RELEASED) $(BIN)/python bench/race.py $(RACES)

# It gets its name last, so that a broken install does not count as done.
$(RELEASED): | $(VENV)/has-build
	rm -rf $@.unfinished
	mkdir -p build
	git archive --prefix=release/ --output=$@.tar.gz $(RELEASE)
	$(PIP) install --no-build-isolation --no-deps --target $@.unfinished $@.tar.gz
	rm $@.tar.gz
	mv $@.unfinished $@

SIDES ?= 100 300
scale: $(VENV)/built $(VENV)/has-bench
	$(BIN)/python bench/scale.py $(SIDES)

clean:
	rm -rf $(VENV) build dist *.egg-info $(shell find dungeon_fast -name '*.so')

$(VENV)/made:
	$(PYTHON) -m venv $(VENV)
	$(PIP) install "pip>=25.1"
	touch $@

$(VENV)/has-%: $(VENV)/made pyproject.toml
	$(PIP) install --group $*
	touch $@

$(VENV)/built: $(VENV)/has-build $(CORE)
	$(PIP) install --no-build-isolation --editable .
	$(BIN)/python -m compileall -q dungeon_fast  # as any install but an editable one does
	touch $@
