"""Windows's stand-ins for poll(), the shell's wildcards and a terminal's colours.

Only Windows imports this module.
"""

import sys
import time

assert sys.platform == "win32"  # also tells mypy to skip the rest on other platforms

import _winapi  # noqa: E402
import msvcrt  # noqa: E402

_ENABLE_VIRTUAL_TERMINAL_PROCESSING = 4  # the console's mode in which it obeys escape sequences
_POLL_SECONDS = 0.0005


def has_input(descriptor: int, timeout: float) -> bool:
    """Whether a pipe has bytes, or has ended, within `timeout` seconds.

    Windows cannot wait on an anonymous pipe, so this polls. False for anything but a pipe.
    """
    deadline = time.perf_counter() + timeout
    try:
        handle = msvcrt.get_osfhandle(descriptor)
        while True:
            bytes_available = _winapi.PeekNamedPipe(handle)[0]
            if bytes_available:
                return True
            if time.perf_counter() >= deadline:
                return False
            time.sleep(_POLL_SECONDS)
    except BrokenPipeError:  # the writer has closed it
        return True
    except OSError:  # it is not a pipe
        return False


def expanded(name: str) -> list[str]:
    """The files that match the wildcards in `name`, in order. With no match, the name itself.

    Only `*` and `?` are wildcards, because no file name on Windows can hold them. It can hold `[`.
    """
    if "*" not in name and "?" not in name:
        return [name]
    from glob import glob

    matches = glob(name.replace("[", "[[]"))
    if not matches:
        return [name]
    return sorted(matches)


def switch_colours_on(descriptor: int) -> bool:
    """Make a console obey escape sequences. False if it cannot, or if it is not a console."""
    from ctypes import byref, windll, wintypes

    console = wintypes.HANDLE(msvcrt.get_osfhandle(descriptor))
    mode = wintypes.DWORD()
    if not windll.kernel32.GetConsoleMode(console, byref(mode)):
        return False
    new_mode = mode.value | _ENABLE_VIRTUAL_TERMINAL_PROCESSING
    return bool(windll.kernel32.SetConsoleMode(console, new_mode))
