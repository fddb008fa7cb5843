"""Set Pukeko up in .venv, then open the window or check the code. It needs only Python.

python bootstrap.py [FILE]          open the window
python bootstrap.py test [ARGS]     run the tests, without a display
python bootstrap.py lint            run ruff, mypy and import-linter
python bootstrap.py install         only set up
"""

import hashlib
import os
import shutil
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PROGRAMS = ENVIRONMENT / ("Scripts" if sys.platform == "win32" else "bin")
CHECKS = ("ruff check .", "ruff format --check .", "mypy", "lint-imports")


def main(arguments: list[str]) -> None:
    if sys.version_info < (3, 11):  # noqa: UP036 - this is where an older Python is turned away
        sys.exit("Pukeko needs Python 3.11 or later.")
    task = arguments[0] if arguments else ""
    if sys.platform == "linux":
        install_system_packages(with_display=task not in ("test", "lint"))
    install_python_packages("[test,lint]" if task in ("test", "lint") else "")
    # An editable install has no bytecode, and some systems tell Python never to write any.
    run(PROGRAMS / "python", "-m", "compileall", "-q", ROOT / "algorithms", ROOT / "workbench")
    if task in ("test", "install"):  # The window starts this itself, and does not wait for it.
        run(PROGRAMS / "pukeko", "prepare")
    if task == "test":
        run(PROGRAMS / "python", "-m", "pytest", "-n", "auto", *arguments[1:], cwd=ROOT)
    elif task == "lint":
        for program, *words in map(str.split, CHECKS):
            run(PROGRAMS / program, *words, cwd=ROOT)
    elif task != "install":
        run(PROGRAMS / "pukeko", *arguments)


def install_system_packages(with_display: bool) -> None:
    from workbench import system

    libraries = system.ALWAYS | system.FOR_X11 if with_display else system.ALWAYS
    packages = list(system.missing(libraries).values())
    if not has_font("zh-cn"):
        packages.append(system.CHINESE_FONT)
    if not has_font("en"):
        packages.append(system.LATIN_FONT)
    if not find_spec("ensurepip"):  # Debian ships it apart from Python
        packages.append(f"python3.{sys.version_info.minor}-venv python3-pip python-pip")
    if not packages:
        return
    command = system.install_command(packages)
    as_root = [] if os.geteuid() == 0 else ["sudo"]
    if not all(map(shutil.which, [*as_root, command[0]])):
        print("Pukeko may need these from your system's packages:", *command, file=sys.stderr)
        return
    print("Installing what Qt needs:", *as_root, *command, flush=True)
    if command[0] == "apt-get":
        subprocess.run([*as_root, "apt-get", "update", "-qq"], check=False)
    run(*as_root, "env", "DEBIAN_FRONTEND=noninteractive", *command)


def has_font(language: str) -> bool:
    if not shutil.which("fc-list"):
        return False
    return bool(subprocess.run(["fc-list", f":lang={language}"], capture_output=True).stdout)


def install_python_packages(extras: str) -> None:
    """Only if what decides the install has changed since the last one."""
    sources = [ROOT / "pyproject.toml", *sorted(ROOT.glob("resources/locale/**/*.po"))]
    content = b"".join([os.fsencode(ROOT), *(source.read_bytes() for source in sources)])
    stamp, version = ENVIRONMENT / "pukeko-installed", hashlib.sha256(content).hexdigest()
    if stamp.exists() and stamp.read_text().startswith(version + extras):
        return
    run(sys.executable, "-m", "venv", ENVIRONMENT)
    print("Installing Pukeko's libraries. The first time takes a few minutes.", flush=True)
    run(PROGRAMS / "python", "-m", "pip", "install", "-q", "--editable", f".{extras}", cwd=ROOT)
    stamp.write_text(version + extras)


def run(*command: "str | Path", cwd: "Path | None" = None) -> None:
    if status := subprocess.run(command, cwd=cwd).returncode:
        sys.exit(status)


if __name__ == "__main__":
    main(sys.argv[1:])
