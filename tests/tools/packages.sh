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

check() {  # a name, a pattern for the backend, and the arguments of `pip install`
    name=$1 backend=$2
    shift 2
    "$PYTHON" -m venv "$name"
    "$name/bin/pip" install --quiet --disable-pip-version-check --no-cache-dir "$@"
    "$name/bin/dungeon-fast" "$root/examples/sample.in" | cmp - expected
    "$name/bin/dungeon-fast" --version | grep -E "\(backend: ($backend)\)"
    echo "$name: ok"
}

check_cimport() (  # the name of an install; builds in a folder of its own, so nothing is reused
    mkdir "$1/downstream"
    cd "$1/downstream"
    ../bin/pip install --quiet --disable-pip-version-check Cython setuptools
    cp "$root/examples/downstream.pyx" .
    ../bin/cythonize -i downstream.pyx > log 2>&1 || { cat log; exit 1; }
    ../bin/python -c '
from downstream import minutes_to_each
assert minutes_to_each(b"\1\1\1", (1, 1, 3), (0, 0, 0), [(0, 0, 2)]) == [2]'
    echo "$1: cimport ok"
)

check_no_import_hook() {  # the name of an install
    "$1/bin/python" -c '
import sys
hooks = [name for name in sys.modules if name.startswith("__editable__")]
assert not hooks, hooks'
}

compiled='avx512|avx2|portable'
check wheel-from-sdist "$compiled" dist/*.whl
for shipped in py.typed capi.pxd _core/contract.py; do
    ls wheel-from-sdist/lib/*/site-packages/dungeon_fast/$shipped > /dev/null
done
check_cimport wheel-from-sdist

mkdir "source with spaces"
tar -xzf dist/*.tar.gz -C "source with spaces" --strip-components=1
check editable "$compiled" --editable "./source with spaces"
check_cimport editable
check_no_import_hook editable

check sdist "$compiled" dist/*.tar.gz
if [ -e "$root/.git" ]; then
    url=$("$PYTHON" -c 'import pathlib, sys; print(pathlib.Path(sys.argv[1]).as_uri())' "$root")
    check git-url "$compiled" "git+$url"
fi
export CC=false DUNGEON_FAST_REQUIRE_BUILD=0
check no-compiler python dist/*.tar.gz
