"""Build the Windows installer and the portable zip into dist/, on Linux or on Windows.

It needs Python, micromamba and makensis. docs/install.md describes the steps.
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
import time
import tomllib
import zipfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from tools import BANNER, CACHE, FOR_WINDOWS, HERE, ICON, ROOT, WHEELS, builder_python, run

DIST = ROOT / "dist"
VERSION = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["version"]
SETUP = DIST / f"Pukeko-{VERSION}-setup.exe"
PORTABLE = DIST / f"Pukeko-{VERSION}-portable.zip"
FOLDER = CACHE / "Pukeko"  # what both packages hold
_MOST_BYTES = 150_000_000


def main() -> None:
    parser = argparse.ArgumentParser("bootstrap.py package", description=__doc__)
    parser.add_argument("--quick", action="store_true", help="do not compress: for trying it out")
    parser.add_argument("--check", action="store_true", help="then install, use and uninstall it")
    parser.add_argument("--check-only", action="store_true", help="check what is in dist/ already")
    parser.add_argument("--wine", default="wine", help="what runs Windows programs for --check")
    options = parser.parse_args()
    checking = options.check or options.check_only
    wine = [options.wine] if checking and sys.platform != "win32" else []
    needed = wine if options.check_only else ["micromamba", "makensis", *wine]
    if lacking := [name for name in needed if not shutil.which(name)]:
        sys.exit(f"Install {' and '.join(lacking)} first, and put it on PATH.")
    started = time.monotonic()
    if not options.check_only:
        make_packages(options.quick)
    if checking:
        check(wine)
    print(f"Done in {(time.monotonic() - started) / 60:.1f} minutes.")


def make_packages(quick: bool) -> None:
    make_folder()
    DIST.mkdir(exist_ok=True)
    print("Packing the installer and the zip", flush=True)
    with ThreadPoolExecutor() as pool:
        for job in [pool.submit(make, quick) for make in (make_installer, make_zip)]:
            job.result()
    for package in (SETUP, PORTABLE):
        print(f"{package}: {package.stat().st_size / 1e6:.0f} MB", flush=True)
    if not quick and SETUP.stat().st_size > _MOST_BYTES:
        sys.exit(f"The installer is over {_MOST_BYTES / 1e6:.0f} MB.")


def make_folder() -> None:
    pins = (HERE / "conda.txt").read_text("utf-8").split()
    runtime = FOLDER / "runtime"
    shutil.rmtree(FOLDER, ignore_errors=True)
    _create(runtime, "--platform", "win-64", *pins)
    # Kernels and bytecode suit one version of Python, so the same version makes them.
    python = next(pin for pin in pins if pin.startswith("python=")).rpartition("=")[0]
    _create(CACHE / "builder", python)
    builder = builder_python()
    run(builder, "-m", "pip", "install", "-q", "--root-user-action=ignore", "-c", WHEELS, "uv")
    install = builder, "-m", "uv", "pip", "install", "-q", "-c", WHEELS
    run(*install, "-r", ROOT / "pyproject.toml", "distlib", "pefile")
    libraries = runtime / "Lib" / "site-packages"
    shutil.rmtree(libraries)
    run(*install, *FOR_WINDOWS, libraries, "-b", WHEELS, "--refresh-package", "pukeko", ROOT)
    run(builder, HERE / "assemble.py", FOLDER)
    _makensis("launcher.nsi", OUTPUT=FOLDER / "Pukeko.exe")


def make_installer(quick: bool) -> None:
    removals = CACHE / "removals.nsh"
    removals.write_text("\n".join(_removals()), "utf-8")
    size = sum(path.stat().st_size for path in FOLDER.rglob("*")) // 1024
    _makensis("setup.nsi", OUTPUT=SETUP, FOLDER=FOLDER, REMOVALS=removals, SIZE=size, QUICK=+quick)


def make_zip(quick: bool) -> None:
    method = zipfile.ZIP_STORED if quick else zipfile.ZIP_DEFLATED
    with zipfile.ZipFile(PORTABLE, "w", method, strict_timestamps=False) as archive:
        for path in sorted(FOLDER.rglob("*")):
            archive.write(path, path.relative_to(FOLDER.parent))


def check(wine: list[str]) -> None:
    """The portable package's own Python runs it, so one script serves Wine and Windows."""
    if not (SETUP.exists() and PORTABLE.exists()):
        sys.exit(f"Build the packages first: {DIST} lacks them.")
    with tempfile.TemporaryDirectory(prefix="pukeko-check-") as scratch:
        shutil.unpack_archive(PORTABLE, scratch)
        python = Path(scratch, FOLDER.name, "runtime", "python.exe")
        script = ROOT / "tests" / "package" / "check.py"
        run(*wine, python, "-I", "-B", "-X", "utf8", script, SETUP, DIST / "check")


def _removals() -> Iterator[str]:
    """The uninstaller names every file, since someone may have saved work among them."""
    for path in sorted(FOLDER.rglob("*"), reverse=True):
        name = "\\".join(path.relative_to(FOLDER).parts).replace("$", "$$")
        yield f'{"RMDir" if path.is_dir() else "Delete"} "$INSTDIR\\{name}"'


def _create(prefix: Path, *wanted: str) -> None:
    channel = "--override-channels", "-c", "conda-forge"
    environment = os.environ | {"MAMBA_ROOT_PREFIX": str(CACHE / "conda")}
    command = "micromamba", "create", "-qy", "--always-copy", "-p", str(prefix), *channel, *wanted
    subprocess.run(command, env=environment, check=True)


def _makensis(script: str, **settings: object) -> None:
    settings |= {"VERSION": VERSION, "ICON": ICON, "BANNER": BANNER}
    defines = [f"-D{name}={value}" for name, value in settings.items()]
    run("makensis", "-V2", "-INPUTCHARSET", "UTF8", *defines, HERE / script)


if __name__ == "__main__":
    main()
