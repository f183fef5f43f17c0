"""Windows's stand-ins for the shell's wildcards and a terminal's colours.

Only Windows imports this module.
"""

import sys

assert sys.platform == "win32"  # also tells mypy to skip the rest on other platforms

import msvcrt  # noqa: E402

_ENABLE_VIRTUAL_TERMINAL_PROCESSING = 4  # the console's mode in which it obeys escape sequences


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
