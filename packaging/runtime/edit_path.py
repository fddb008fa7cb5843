"""Put a folder on Windows' PATH, or take it off: edit_path.py add|remove user|machine FOLDER"""

import ctypes
import os
import sys

_ALL_WINDOWS, _SETTING_CHANGED, _SKIP_HUNG, _WAIT_MS = 0xFFFF, 0x1A, 2, 1000
_OF_MACHINE = r"SYSTEM\CurrentControlSet\Control\Session Manager\Environment"


def edited(path: str, folder: str, wanted: bool) -> str:
    """Every other entry stays as it was typed."""
    entries = path.split(";") if path else []
    others = [each for each in entries if each.rstrip("\\").lower() != folder.lower()]
    if not wanted:
        return ";".join(others)
    return ";".join([*entries, folder]) if others == entries else path


def main(action: str, scope: str, folder: str) -> None:
    if sys.platform == "win32":
        import winreg

        root, name = winreg.HKEY_CURRENT_USER, "Environment"
        if scope == "machine":
            root, name = winreg.HKEY_LOCAL_MACHINE, _OF_MACHINE
        with winreg.CreateKey(root, name) as key:
            try:
                before, kind = winreg.QueryValueEx(key, "Path")
            except FileNotFoundError:
                before, kind = "", winreg.REG_EXPAND_SZ
            after = edited(before, os.path.normpath(folder), action == "add")
            if after == before:
                return
            winreg.SetValueEx(key, "Path", 0, kind, after)
        # Explorer then gives the new PATH to the consoles that it opens.
        ctypes.windll.user32.SendMessageTimeoutW(
            _ALL_WINDOWS, _SETTING_CHANGED, 0, "Environment", _SKIP_HUNG, _WAIT_MS, None
        )


if __name__ == "__main__":
    main(*sys.argv[1:])
