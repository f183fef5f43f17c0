"""What a POSIX shell and its system calls do for us elsewhere. Only Windows imports this."""

import sys
import time

assert sys.platform == "win32"

import _winapi  # noqa: E402
import msvcrt  # noqa: E402

_VIRTUAL_TERMINAL = 4  # the console's mode in which it obeys escape sequences


def has_input(descriptor: int, patience: float) -> bool:
    """Whether a pipe has bytes, or has ended, within `patience` seconds. It cannot be waited on."""
    deadline = time.perf_counter() + patience
    try:
        while not _winapi.PeekNamedPipe(msvcrt.get_osfhandle(descriptor))[0]:
            if time.perf_counter() >= deadline:
                return False
            time.sleep(0.0005)
    except OSError as error:  # any other means that it is no pipe
        return isinstance(error, BrokenPipeError)
    return True


def expanded(name: str) -> list[str]:
    """The files that `*` and `?` stand for, which no name can hold. With none, the name itself."""
    if "*" not in name and "?" not in name:
        return [name]
    from glob import glob

    return sorted(glob(name.replace("[", "[[]"))) or [name]


def switch_colours_on(descriptor: int) -> bool:
    """False unless the descriptor is a console that has them."""
    from ctypes import byref, windll, wintypes

    console, mode = wintypes.HANDLE(msvcrt.get_osfhandle(descriptor)), wintypes.DWORD()
    return bool(
        windll.kernel32.GetConsoleMode(console, byref(mode))
        and windll.kernel32.SetConsoleMode(console, mode.value | _VIRTUAL_TERMINAL)
    )
