"""The entry for a double click, where no console would show why the window did not open."""

import ctypes
import io
import sys

from workbench.cli.main import main as command

_ERROR_ICON = 0x10
_MOST_CHARACTERS = 1500


def main() -> int:
    if sys.platform == "win32" and sys.stderr is None:
        sys.stderr = said = io.StringIO()
        if status := command():
            text = said.getvalue()[-_MOST_CHARACTERS:]
            ctypes.windll.user32.MessageBoxW(None, text, "Pukeko", _ERROR_ICON)
        return status
    return command()


if __name__ == "__main__":
    sys.exit(main())
