#!/bin/sh
# Tests the readers and the arguments, which depend most on other libraries, at both ends of what
# pyproject.toml allows. Nothing is compiled. The Pythons come from conda-forge.
set -eu
root=$(pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
command -v micromamba > /dev/null || { echo "this needs micromamba" >&2; exit 1; }
export DUNGEON_FAST_BACKEND=python DUNGEON_FAST_UNCOMPILED=1 DUNGEON_FAST_REQUIRE_BUILD=0

check() {  # a name, the Python, and further requirements
    prefix=$work/$1
    micromamba create --quiet --yes --prefix "$prefix" --override-channels --channel conda-forge \
        "$2" pip
    shift 2
    CC=false "$prefix/bin/python" -m pip install --quiet --only-binary :all: \
        "$work/source[images,gis]" pytest pytest-xdist "$@"
    "$prefix/bin/python" --version
    "$prefix/bin/python" -m pip freeze | grep -iE 'numpy|pillow|tifffile|imagecodecs|rasterio'
    (
        cd "$root/tests"
        "$prefix/bin/pytest" --quiet --numprocesses=2 -p no:cacheprovider \
            cli/test_gis.py cli/test_images.py cli/test_other_files.py cli/test_readings.py \
            cli/test_tables.py cli/test_tiffs.py text/test_movingai.py \
            api/test_arguments.py api/test_errors.py api/test_misreads.py api/test_pickles.py
    )
}

mkdir "$work/source"
tar -c --exclude='*.so' dungeon_fast pyproject.toml setup.py README.md | tar -x -C "$work/source"
least=$(grep -E '^(dependencies|images|gis) =' pyproject.toml | grep -oE '\w+>=[0-9.]+' | tr '>' =)
check oldest python=3.10 $least
check newest python
