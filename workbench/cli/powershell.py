"""Windows PowerShell, which decodes redirected output in the console's code page."""

import ctypes
import io
import sys
from contextlib import suppress

_PROGRAMS = ("powershell.exe", "powershell_ise.exe")


def code_page_for(stream: io.TextIOWrapper) -> str | None:
    """That code page, if the stream is a pipe that PowerShell made."""
    if sys.platform == "win32":
        import msvcrt

        system, reader = ctypes.windll.kernel32, ctypes.c_ulong()
        with suppress(OSError):
            pipe = ctypes.c_void_p(msvcrt.get_osfhandle(stream.fileno()))
            is_pipe = system.GetNamedPipeServerProcessId(pipe, ctypes.byref(reader))
            if is_pipe and _program(reader.value) in _PROGRAMS:
                return f"cp{system.GetConsoleOutputCP() or system.GetACP()}"
    return None


def _program(process: int) -> str:
    import psutil

    try:
        return str(psutil.Process(process).name()).lower()
    except psutil.Error:
        return ""
