#!/bin/sh
# Installs the package in each way that users do, and runs it away from the checkout.
set -eu
root=$(pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
unset DUNGEON_FAST_BACKEND PYTHONPATH

"$PYTHON" -m build --outdir "$work/dist" . > "$work/log" 2>&1 || { cat "$work/log"; exit 1; }
cd "$work"
printf 'Escaped in 11 minute(s).\nTrapped!\n' > expected

check() {  # a name, a pattern for the backend, and what to install
    "$PYTHON" -m venv "$1"
    "$1/bin/pip" install --quiet --disable-pip-version-check --no-cache-dir "$3"
    "$1/bin/dungeon-fast" "$root/examples/sample.in" | cmp - expected
    "$1/bin/dungeon-fast" --version | grep -E "\(backend: ($2)\)"
    echo "$1: ok"
}

compiled='avx512|avx2|portable'
check wheel-from-sdist "$compiled" dist/*.whl
for shipped in py.typed capi.pxd _core/contract.py; do
    ls wheel-from-sdist/lib/*/site-packages/dungeon_fast/$shipped > /dev/null
done
wheel-from-sdist/bin/pip install --quiet --disable-pip-version-check Cython setuptools
cp "$root/examples/downstream.pyx" .
wheel-from-sdist/bin/cythonize -i downstream.pyx > log 2>&1 || { cat log; exit 1; }
wheel-from-sdist/bin/python -c '
from downstream import minutes_to_each
assert minutes_to_each(b"\1\1\1", (1, 1, 3), (0, 0, 0), [(0, 0, 2)]) == [2]'

check sdist "$compiled" dist/*.tar.gz
if [ -e "$root/.git" ]; then
    url=$("$PYTHON" -c 'import pathlib, sys; print(pathlib.Path(sys.argv[1]).as_uri())' "$root")
    check git-url "$compiled" "git+$url"
fi
export CC=false DUNGEON_FAST_REQUIRE_BUILD=0
check no-compiler python dist/*.tar.gz
