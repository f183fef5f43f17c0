"""Writes to a file whether a Windows console obeys escapes, before and after the command."""

import msvcrt
import subprocess
import sys
from ctypes import byref, windll, wintypes
from io import FileIO
from pathlib import Path

VIRTUAL_TERMINAL = 4

with FileIO("CONOUT$", "r+") as console:
    handle, mode = wintypes.HANDLE(msvcrt.get_osfhandle(console.fileno())), wintypes.DWORD()

    def obeys():
        assert windll.kernel32.GetConsoleMode(handle, byref(mode))
        return bool(mode.value & VIRTUAL_TERMINAL)

    obeys()
    windll.kernel32.SetConsoleMode(handle, mode.value & ~VIRTUAL_TERMINAL)
    before = obeys()
    command = [sys.executable, "-m", "dungeon_fast", *sys.argv[2:]]
    subprocess.run(command, stdout=console, check=True)
    Path(sys.argv[1]).write_text(f"{before} {obeys()}")
