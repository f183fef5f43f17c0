"""Builds the extension modules; everything else is in pyproject.toml.

DUNGEON_FAST_REQUIRE_BUILD=1 makes a failed compile fatal, not a fall back to pure Python.
DUNGEON_FAST_SANITIZE=1 builds with AddressSanitizer and UBSan, and `portable` on generic.h.
DUNGEON_FAST_DEVELOP=1 builds only `portable`, hardly optimised, which takes seconds.
"""

import multiprocessing
import os
import shutil
import subprocess
import sys
import sysconfig
from glob import glob

from Cython.Build import cythonize
from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext
from setuptools.errors import CompileError

PLATFORM = sysconfig.get_platform()
IS_REQUIRED = os.environ.get("DUNGEON_FAST_REQUIRE_BUILD") == "1"
IS_SANITIZED = os.environ.get("DUNGEON_FAST_SANITIZE") == "1"
IS_FOR_DEVELOPMENT = os.environ.get("DUNGEON_FAST_DEVELOP") == "1"
DEVELOPMENT_FLAGS = ["-Og", "-DDUNGEON_FAST_DEVELOP"]
SANITIZER_FLAGS = [
    "-fsanitize=address,undefined",
    "-fno-sanitize-recover=all",
    "-fno-wrapv",
    "-g1",
    "-DDUNGEON_FAST_SANITIZE",
    "-DDUNGEON_FAST_GENERIC",
]
ZIG_CPUS = {"win-amd64": "x86_64", "win-arm64": "aarch64"}  # by PLATFORM
DIRECTIVES = {
    "language_level": 3,
    "cdivision": True,
    "binding": False,
    "auto_pickle": False,
    "freethreading_compatible": True,
}


def x86_targets() -> dict[str, list[str]]:
    """Only the module of that name gets the flags, and it is loaded only where cpu.h allows."""
    avx2 = ["-mavx2", "-mbmi", "-mbmi2", "-mpopcnt"]
    avx512 = [*avx2, "-mavx512f", "-mavx512bw", "-mprefer-vector-width=512"]
    # Generic tuning makes gcc park integers in AVX-512's registers, which slows the thin loops.
    # zig, which builds for Windows, does not know this tuning's name.
    if PLATFORM.startswith("linux"):
        avx512.append("-mtune=skylake-avx512")
    return {"avx2": avx2, "avx512": avx512}


def for_x86_half(flags: list[str]) -> list[str]:
    """In a universal build for macOS, one compiler run makes the halves for both CPUs."""
    restricted = []
    for flag in flags:
        restricted += ["-Xarch_x86_64", flag]
    return restricted


def backends() -> dict[str, list[str]]:
    """The compiled backends for this platform, each with its compiler flags."""
    chosen = {"portable": []}
    if IS_FOR_DEVELOPMENT:
        return chosen
    if PLATFORM.endswith("universal2"):
        for name, flags in x86_targets().items():
            chosen[name] = for_x86_half(flags)
    elif PLATFORM.endswith(("x86_64", "amd64")):
        chosen.update(x86_targets())
    return chosen


def extension(name: str, source: str, flags: list[str]) -> Extension:
    checks = SANITIZER_FLAGS if IS_SANITIZED else []
    # -O3 is repeated because a CFLAGS in the environment replaces Python's own.
    optimisation = DEVELOPMENT_FLAGS if IS_FOR_DEVELOPMENT else ["-O3"]
    return Extension(
        f"dungeon_fast.{name}",
        [source],
        include_dirs=["dungeon_fast/_core"],
        depends=glob("dungeon_fast/_core/*/*.h"),
        extra_compile_args=[*optimisation, "-g0", *flags, *checks],
        extra_link_args=checks,
        optional=not IS_REQUIRED,
    )


def backend_extension(name: str, engines_source: str, cpu_flags: list[str]) -> Extension:
    """The engines' C under a backend's name, by which Python looks for the module's init function.

    It is copied so that each backend has its own object file.
    """
    source = shutil.copy2(engines_source, f"build/c/{name}.c")
    flags = [f"-DPyInit_engines=PyInit_{name}", *cpu_flags]
    return extension(f"_core.targets.{name}", source, flags)


class BuildWithZig(build_ext):
    """On Windows, setuptools would pick MSVC, which lacks the vector extensions of gcc and clang.

    ziglang is a build requirement there. It brings clang, a linker and Windows' own headers.
    """

    def build_extension(self, ext: Extension) -> None:
        output = self.get_ext_fullpath(ext.name)
        os.makedirs(os.path.dirname(output), exist_ok=True)
        python = f"python{sysconfig.get_config_var('py_version_nodot')}"
        flags = ["-DMS_WIN64", "-DNDEBUG", "-fwrapv", *ext.extra_compile_args]
        if sysconfig.get_config_var("Py_GIL_DISABLED"):
            python += "t"
            flags.append("-DPy_GIL_DISABLED=1")
        flags += [f"-I{folder}" for folder in (*ext.include_dirs, *self.include_dirs)]
        libraries = [f"-L{folder}" for folder in self.library_dirs if os.path.isdir(folder)]
        # In one step, zig would build its C library again for each backend's CPU flags.
        [source] = ext.sources
        run_zig(*flags, "-c", source, "-o", f"{source}.obj")
        run_zig("-O3", "-shared", "-s", f"{source}.obj", *libraries, f"-l{python}", "-o", output)


def run_zig(*arguments: str) -> None:
    target = f"{ZIG_CPUS[PLATFORM]}-windows-gnu"
    command = [sys.executable, "-m", "ziglang", "cc", "-target", target, *arguments]
    if subprocess.call(command) != 0:
        raise CompileError(f"zig failed: {' '.join(command)}")


def is_stale() -> bool:
    """Whether any generated C is too old. Cython's own check misses some relative cimports."""
    included = glob("dungeon_fast/**/*.px[di]", recursive=True)
    generated = glob("build/c/dungeon_fast/**/*.c", recursive=True)
    last_change = max(os.path.getmtime(path) for path in included)
    return any(os.path.getmtime(path) < last_change for path in generated)


def translated(*names: str) -> list[str]:
    """Run Cython on these modules, and return the paths of their C."""
    modules = [
        Extension(f"dungeon_fast.{name}", [f"dungeon_fast/{name.replace('.', '/')}.pyx"])
        for name in names
    ]
    # Where processes are spawned and not forked, each would run this file again.
    processes = len(names) if multiprocessing.get_start_method() == "fork" else 0
    modules = cythonize(
        modules,
        build_dir="build/c",
        compiler_directives=DIRECTIVES,
        force=is_stale(),
        nthreads=processes,
    )
    return [module.sources[0] for module in modules]


engines, bindings, capi = translated("_core.targets.engines", "_core.targets.bindings", "capi")
modules = [backend_extension(name, engines, flags) for name, flags in backends().items()]
modules += [extension("_core.targets.bindings", bindings, []), extension("capi", capi, [])]

setup(
    ext_modules=modules,
    cmdclass={"build_ext": BuildWithZig} if PLATFORM in ZIG_CPUS else {},
    # With one job more than the CPUs, three backends on two cores leave neither idle.
    options={"build_ext": {"parallel": (os.cpu_count() or 1) + 1}},
)
