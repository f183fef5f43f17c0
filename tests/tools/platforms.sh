#!/bin/sh
# Builds wheels into dist/, and runs the suite on those for other platforms.
#     wheels     manylinux and Windows
#     windows    the suite but for GIS rasters, under wine, on a plain install from the sdist
#     arm        the tests of the compiled code under qemu-user, built with gcc and with clang (zig)
# Further arguments go to pytest. The other platforms' Pythons come from conda-forge.
set -eu
root=$(pwd)
work=$root/build/platforms
minor=$("$PYTHON" -c 'import sys; print(sys.version_info.minor)')
# setuptools splits CC and the flags as a shell would, so the paths in them are quoted.
zig="'$PYTHON' -m ziglang cc -target"
mkdir -p "$work" dist

need() {  # a program, and where it comes from
    command -v "$1" > /dev/null || { echo "this needs $1: install $2" >&2; exit 1; }
}

quietly() {
    "$@" > "$work/log" 2>&1 || { tail -n 40 "$work/log"; exit 1; }
}

fetch() {  # a folder, and micromamba's arguments for what goes into it
    need micromamba "it as https://mamba.readthedocs.io says"
    folder=$1
    shift
    [ -e "$folder/fetched" ] && return
    CONDA_OVERRIDE_GLIBC=2.28 CONDA_OVERRIDE_WIN=10 quietly micromamba create --yes \
        --prefix "$folder" --override-channels --channel conda-forge --no-pyc "$@"
    touch "$folder/fetched"
}

fetch_python() {  # conda's platform
    prefix=$work/$1
    fetch "$prefix" --platform "$1" "python=3.$minor"
}

build() {
    rm -rf build/lib.* build/bdist.* "$work/made"
    quietly "$PYTHON" -m build --wheel --no-isolation --outdir "$work/made" .
}

cross_build() {  # the compiler, the wheel's platform, a module's suffix
    rm -f dist/*"$2".whl
    CC=$1 LDSHARED="$1 -shared -s" _PYTHON_HOST_PLATFORM=$2 SETUPTOOLS_EXT_SUFFIX=$3 build
    mv "$work"/made/*"$2".whl dist
}

windows_wheel() {
    fetch_python win-64
    CFLAGS="'-I$prefix/include' -DMS_WIN64 -DNDEBUG -fwrapv" \
        LDFLAGS="'$prefix/libs/python3$minor.lib'" \
        cross_build "$zig x86_64-windows-gnu" win_amd64 ".cp3$minor-win_amd64.pyd"
}

install() {  # a folder, more requirements than the suite's, and the platforms of their wheels
    folder=$1 others=$2
    shift 2
    quietly "$PYTHON" -m pip install --upgrade --no-compile --only-binary :all: --target "$folder" \
        $(printf ' --platform %s' "$@") $others numpy Pillow tqdm pyte pytest pytest-xdist \
        tifffile imagecodecs 'dask[array,distributed]'
}

under_wine() {  # Python needs pipes for its streams there, and a pipe would hide its status
    rm -f "$work/passed"
    # With random addresses, wine fails to start about one process in a thousand, and zig starts more.
    : | { setarch -R wine "$prefix/python.exe" "$@" 2>&1 && touch "$work/passed"; } | cat
    [ -e "$work/passed" ]
}

install_from_sdist() {  # as a user with no compiler would; pip finds the build's requirements here
    quietly "$PYTHON" -m pip download --only-binary :all: --platform win_amd64 --dest index \
        setuptools Cython ziglang
    quietly "$PYTHON" -m ziglang cc -target x86_64-windows-gnu -shared -lntdll \
        "$root/tests/tools/zig_under_wine.c" -o "$WINEPREFIX/drive_c/windows/system32/version.dll"
    quietly wine reg add 'HKCU\Software\Wine\DllOverrides' /v version /d builtin /f
    quietly wine reg add 'HKCU\Software\Wine\AppDefaults\zig.exe\DllOverrides' \
        /v version /d native /f
    under_wine -m pip install --no-index --find-links index --no-deps --force-reinstall \
        --no-cache-dir made/*.tar.gz
}

test_on_arm() (  # the compiler, and arguments for pytest
    compiler=$1
    shift
    packages=$prefix/lib/python3.$minor/site-packages
    CFLAGS="'-I$prefix/include/python3.$minor' -DNDEBUG -fwrapv ${CFLAGS:-}" \
        cross_build "$compiler" linux_aarch64 ".cpython-3$minor-aarch64-linux-gnu.so"
    install "$packages" "dist/*linux_aarch64.whl Cython setuptools" \
        linux_aarch64 manylinux_2_28_aarch64 manylinux2014_aarch64
    # Python takes this script for itself, so the processes that it starts are emulated too.
    printf '#!/bin/sh\nexec qemu-aarch64 -L %s -0 "$0" "%s" "$@"\n' \
        $libraries "$prefix/bin/python3.$minor" > "$prefix/bin/emulated"
    chmod +x "$prefix/bin/emulated"
    # A plain #! line cannot name a path with a space.
    sed -i "1s|.*|#!/usr/bin/env -S '$prefix/bin/emulated'|" "$packages/bin/dungeon-fast"
    ln -sf "$packages/bin/dungeon-fast" "$prefix/bin"
    cd "$work"
    CC=$compiler LDSHARED="$compiler -shared" CFLAGS=-O1 \
        "$prefix/bin/emulated" -m pytest -n auto -k "not python" "$@" \
        "$root/tests/core" "$root/tests/fuzz" "$root/tests/text/test_forms.py" \
        "$root/tests/api/test_graphs.py" "$root/tests/api/test_index.py" \
        "$root/tests/api/test_rules.py" "$root/tests/api/test_stack_labels.py"
)

job=$1
shift
export DUNGEON_FAST_EMULATED=1
case $job in
wheels)
    build
    quietly "$PYTHON" -m auditwheel repair --wheel-dir dist "$work"/made/*linux_*.whl
    windows_wheel
    ls dist/*.whl
    ;;
windows)
    need wine "Debian's wine and wine64"
    windows_wheel
    # NumPy 2 calls functions that wine 8 lacks.
    install "$prefix/Lib/site-packages" "pip colorama scipy numpy<2" win_amd64
    export WINEPREFIX="$work/wine" WINEDEBUG=-all
    quietly wine winecfg -v win10
    under_wine -m pip install --quiet --no-index --no-deps --force-reinstall dist/*win_amd64.whl
    quietly "$PYTHON" -m build --sdist --no-isolation --outdir "$work/made" .
    cd "$work"
    under_wine -c 'import dungeon_fast._core.targets.portable'
    install_from_sdist
    under_wine -m pytest "$root/tests" --ignore "$root/tests/cli/test_gis.py" -n auto "$@"
    ;;
arm)
    need qemu-aarch64 "Debian's qemu-user"
    libraries=/usr/aarch64-linux-gnu
    [ -e $libraries/lib/libstdc++.so.6 ] || need "the libraries in $libraries" \
        "Debian's libstdc++6-arm64-cross"
    fetch_python linux-aarch64
    fetch "$work/gcc" gcc_impl_linux-aarch64
    test_on_arm "'$work/gcc/bin/aarch64-conda-linux-gnu-gcc'" "$@"
    test_on_arm "$zig aarch64-linux-gnu.2.17" "$@"
    ;;
esac
