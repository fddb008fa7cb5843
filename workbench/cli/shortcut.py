"""`pukeko shortcut [--remove]`: list Pukeko among the applications of Linux or macOS."""

import argparse
import plistlib
import re
import shlex
import shutil
import subprocess
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from platformdirs import user_data_path

import resources
from algorithms.core.files import replacing
from algorithms.core.messages import Message, PukekoError, _

_ICONS = resources.FOLDER / "icons"
# Each suffix with its media type and its name.
_FILE_TYPES = {
    "arff": ("text/x-arff", "ARFF data"),
    "pukeko": ("application/x-pukeko", "Pukeko workspace"),
    "pukeko-model": ("application/x-pukeko-model", "Pukeko model"),
}


def main(arguments: Sequence[str]) -> int:
    purpose = _("Add Pukeko to this user’s applications, so that it opens with a click.")
    parser = argparse.ArgumentParser("pukeko shortcut", description=purpose)
    parser.add_argument("--remove", action="store_true", help=_("take it out again"))
    removing = parser.parse_args(arguments).remove
    if sys.platform == "win32":
        raise PukekoError(Message("On Windows, the installer adds Pukeko to the Start menu."))
    # -P keeps the user's folder off the path.
    command = [sys.executable, "-P", "-m", "workbench.cli.windowed"]
    if sys.platform == "darwin":
        entry = Path.home() / "Applications" / "Pukeko.app"
        files = mac_application(entry, command)
    else:
        files = desktop_entry(user_data_path(), command)
        entry = next(iter(files))
    if removing:
        for file in files:
            file.unlink(missing_ok=True)
        shutil.rmtree(entry, ignore_errors=True)
    else:
        _write(files)
    if sys.platform == "linux":
        _tell_desktop(user_data_path())
    print(_("Removed {path}", path=entry) if removing else _("Added {path}", path=entry))
    return 0


def desktop_entry(share: Path, command: Sequence[str]) -> dict[Path, bytes]:
    """The files that freedesktop.org's specifications ask for, the entry first."""
    lines = (
        "[Desktop Entry]",
        "Type=Application",
        "Name=Pukeko",
        "Comment=A workbench for data-mining labs",
        "Comment[zh_CN]=数据挖掘实验课的工作台",
        f"Exec={' '.join(map(_quoted, command))} %f",
        "Icon=pukeko",
        "Categories=Education;",
        "StartupWMClass=Pukeko",
        f"MimeType={''.join(f'{kind};' for kind, _name in _FILE_TYPES.values())}",
    )
    types = (
        f'<mime-type type="{kind}"><comment>{name}</comment>'
        f'<glob pattern="*.{suffix}"/></mime-type>'
        for suffix, (kind, name) in _FILE_TYPES.items()
    )
    space = "http://www.freedesktop.org/standards/shared-mime-info"
    listing = f'<?xml version="1.0"?>\n<mime-info xmlns="{space}">{"".join(types)}</mime-info>\n'
    return {
        share / "applications/pukeko.desktop": "\n".join([*lines, ""]).encode(),
        share / "mime/packages/pukeko.xml": listing.encode(),
        share / "icons/hicolor/scalable/apps/pukeko.svg": (_ICONS / "pukeko.svg").read_bytes(),
    }


def mac_application(bundle: Path, command: Sequence[str]) -> dict[Path, bytes]:
    """Finder gives a double-clicked file only to a bundle that claims its suffix."""
    types = [
        {
            "CFBundleTypeName": name,
            "CFBundleTypeExtensions": [suffix],
            "CFBundleTypeRole": "Editor",
            "LSHandlerRank": "Alternate" if suffix == "arff" else "Owner",  # Weka keeps ARFF
        }
        for suffix, (_kind, name) in _FILE_TYPES.items()
    ]
    description = {
        "CFBundleName": "Pukeko",
        "CFBundleIdentifier": "pukeko.workbench",
        "CFBundlePackageType": "APPL",
        "CFBundleExecutable": "Pukeko",
        "CFBundleIconFile": "pukeko.icns",
        "CFBundleDocumentTypes": types,
        "NSHighResolutionCapable": True,
    }
    return {
        bundle / "Contents/Info.plist": plistlib.dumps(description),
        bundle / "Contents/MacOS/Pukeko": f"#!/bin/sh\nexec {shlex.join(command)}\n".encode(),
        bundle / "Contents/Resources/pukeko.icns": (_ICONS / "pukeko.icns").read_bytes(),
    }


def _quoted(word: str) -> str:
    """For an Exec line, whose backslashes are read twice: as a value's, then as an argument's."""
    inside = re.sub(r'["`$\\]', r"\\\g<0>", word)
    return '"' + inside.replace("\\", "\\\\").replace("%", "%%") + '"'


def _write(files: dict[Path, bytes]) -> None:
    for path, content in files.items():
        with suppress(OSError):  # `replacing` then says what is wrong
            path.parent.mkdir(parents=True, exist_ok=True)
        with replacing(path) as file:
            file.write(content)
        if content.startswith(b"#!"):
            path.chmod(0o755)


def _tell_desktop(share: Path) -> None:
    for tool, folder in (("mime", "mime"), ("desktop", "applications")):
        with suppress(FileNotFoundError):  # A system without the tool keeps no such index.
            subprocess.run([f"update-{tool}-database", share / folder], capture_output=True)
