"""What the steps of packaging share."""

import os
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent
WHEELS = HERE / "wheels.txt"
ICON = ROOT / "resources" / "icons" / "pukeko.ico"
# Downloads, kernels and the folder being made. It is safe to delete.
CACHE = Path(os.environ.get("PUKEKO_PACKAGE_CACHE", Path.home() / ".cache" / "pukeko-package"))
BANNER = CACHE / "banner.bmp"
FOR_WINDOWS = "--python-platform", "windows", "--link-mode", "copy", "--target"


def builder_python() -> Path:
    """The package's version of Python, for this system."""
    return CACHE / "builder" / ("python.exe" if sys.platform == "win32" else "bin/python")


def run(*command: str | Path) -> None:
    if subprocess.run(command).returncode:
        sys.exit(f"This failed: {subprocess.list2cmdline(command)}")
