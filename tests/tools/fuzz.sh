#!/bin/sh
# Builds the core with clang's coverage and AddressSanitizer, and fuzzes it for $1 seconds.
set -eu
CC=clang LDSHARED='clang -shared' CFLAGS='-fsanitize=address,fuzzer-no-link' \
    "$PYTHON" setup.py --quiet build --build-base build/fuzz --build-lib build/fuzz/lib --force

mkdir -p build/fuzz/corpus
for seed in examples/sample.in tests/cases/*/*.in; do
    name=build/fuzz/corpus/$(basename "$seed")
    { printf '\0\0'; cat "$seed"; } > "$name"
done
{ printf '\30\0'; cat examples/sample.in; } > build/fuzz/corpus/strict
{ printf '\340'; cat examples/sample.in; } > build/fuzz/corpus/grid

runtime=$("$PYTHON" -c 'import atheris; print(atheris.path())')/asan_with_fuzzer.so
PYTHONPATH=build/fuzz/lib PYTHONMALLOC=malloc ASAN_OPTIONS=detect_leaks=0 LD_PRELOAD=$runtime \
    "$PYTHON" tests/fuzz.py build/fuzz/corpus -max_total_time="$1" -max_len=2048 \
    -artifact_prefix=build/fuzz/
