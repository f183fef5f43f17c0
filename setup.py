"""Builds the extension modules; everything else is in pyproject.toml.

DUNGEON_FAST_REQUIRE_BUILD=1 makes a failed compile fatal, not a fall back to pure Python.
DUNGEON_FAST_SANITIZE=1 builds with AddressSanitizer and UBSan, and `portable` on generic.h.
"""

import os
import sysconfig
from glob import glob

from Cython.Build import cythonize
from setuptools import Extension, setup

PLATFORM = sysconfig.get_platform()
# Only a module of that name gets these flags, and it is loaded only where cpu.h allows.
AVX2 = ["-mavx2", "-mbmi", "-mbmi2", "-mpopcnt"]
# Generic tuning makes gcc park integers in AVX-512's registers, which slows the thin loops.
# zig, which builds for Windows, does not know that tuning's name.
TUNING = ["-mprefer-vector-width=512", *["-mtune=skylake-avx512"] * PLATFORM.startswith("linux")]
X86_TARGETS = {"avx2": AVX2, "avx512": [*AVX2, "-mavx512f", "-mavx512bw", *TUNING]}
SANITIZERS = ["-fsanitize=address,undefined", "-fno-sanitize-recover=all", "-fno-wrapv", "-g1"]
SANITIZERS += ["-DDUNGEON_FAST_SANITIZE", "-DDUNGEON_FAST_GENERIC"]
DIRECTIVES = {
    "language_level": 3,
    "cdivision": True,
    "binding": False,
    "auto_pickle": False,
    "freethreading_compatible": True,
}


def extension(name: str, target: list[str]) -> Extension:
    checks = SANITIZERS if os.environ.get("DUNGEON_FAST_SANITIZE") == "1" else []
    return Extension(
        f"dungeon_fast.{name}",
        [f"dungeon_fast/{name.replace('.', '/')}.pyx"],
        include_dirs=["dungeon_fast/_core"],
        depends=glob("dungeon_fast/_core/*/*.h"),
        # -O3 is repeated because a CFLAGS in the environment replaces Python's own.
        extra_compile_args=["-O3", "-g0", *target, *checks],
        extra_link_args=checks,
    )


def is_stale() -> bool:
    """Cython's own check loses track of some relative cimports."""
    newest = max(map(os.path.getmtime, glob("dungeon_fast/**/*.px[di]", recursive=True)))
    return any(os.path.getmtime(path) < newest for path in glob("build/c/**/*.c", recursive=True))


targets = {"cpu": [], "portable": []}
if PLATFORM.endswith("universal2"):  # one compiler run makes the halves for both CPUs
    for name, flags in X86_TARGETS.items():
        targets[name] = [part for flag in flags for part in ("-Xarch_x86_64", flag)]
elif PLATFORM.endswith(("x86_64", "amd64")):
    targets |= X86_TARGETS
extensions = [extension(f"_core.targets.{name}", flags) for name, flags in targets.items()]
extensions.append(extension("capi", []))
modules = cythonize(
    extensions, build_dir="build/c", compiler_directives=DIRECTIVES, force=is_stale()
)
for module in modules:  # cythonize() would drop this
    module.optional = os.environ.get("DUNGEON_FAST_REQUIRE_BUILD") != "1"

setup(ext_modules=modules, options={"build_ext": {"parallel": os.cpu_count()}})
