"""Set Pukeko up in .venv, then open the window or check the code. It needs only Python.

python bootstrap.py [FILE]          open the window
python bootstrap.py test [ARGS]     run the tests, without a display
python bootstrap.py lint            run ruff, mypy and import-linter
python bootstrap.py install         only set up
python bootstrap.py path            put the pukeko command on PATH
python bootstrap.py package [ARGS]  build the Windows installer and the portable zip into dist/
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
PUKEKO = PROGRAMS / "python", ROOT / "main.py"
CHECKS = ("ruff check .", "ruff format --check .", "mypy", "lint-imports")


def main(arguments: list[str]) -> None:
    if sys.version_info < (3, 11):  # noqa: UP036 - this is where an older Python is turned away
        sys.exit("Pukeko needs Python 3.11 or later.")
    task = arguments[0] if arguments else ""
    if task == "package":  # It makes a Python of its own.
        run(sys.executable, ROOT / "packaging" / "build.py", *arguments[1:])
        return
    if sys.platform == "linux":
        install_system_packages(with_display=task not in ("test", "lint"))
    install_python_packages("[test,lint]" if task in ("test", "lint") else "")
    # An editable install has no bytecode, and some systems tell Python never to write any.
    run(PROGRAMS / "python", "-m", "compileall", "-q", ROOT / "algorithms", ROOT / "workbench")
    if task in ("test", "install"):  # The window starts this itself, and does not wait for it.
        run(*PUKEKO, "prepare")
    if task == "test":
        run(PROGRAMS / "python", "-m", "pytest", "-n", "auto", *arguments[1:], cwd=ROOT)
    elif task == "lint":
        for program, *words in map(str.split, CHECKS):
            run(PROGRAMS / program, *words, cwd=ROOT)
    elif task == "path":
        put_on_path()
    elif sys.platform == "win32" and (not task or Path(task).is_file()):
        # Apart from this console, whose closing would end the window.
        subprocess.Popen([PROGRAMS / "pukeko-window", *arguments])
    elif task != "install":
        run(*PUKEKO, *arguments)


def put_on_path() -> None:
    """Only `pukeko`: the environment's `python` and `pip` would hide the user's own."""
    if sys.platform == "win32":
        folder = ENVIRONMENT / "command"
        folder.mkdir(exist_ok=True)
        shutil.copy(PROGRAMS / "pukeko.exe", folder)
        run(sys.executable, ROOT / "packaging" / "runtime" / "edit_path.py", "add", "user", folder)
    else:
        folder = Path.home() / ".local" / "bin"
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "pukeko").unlink(missing_ok=True)
        (folder / "pukeko").symlink_to(PROGRAMS / "pukeko")
    print(f"The pukeko command is in {folder}. Open a new console to use it.")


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
    respell_paths()  # An earlier set-up may have left a Python that cannot start.
    run(sys.executable, "-m", "venv", ENVIRONMENT)
    print("Installing Pukeko's libraries. The first time takes a few minutes.", flush=True)
    run(PROGRAMS / "python", "-m", "pip", "install", "-q", "--editable", f".{extras}", cwd=ROOT)
    respell_paths()
    stamp.write_text(version + extras)
    if not shutil.which("pukeko"):
        print("For the pukeko command in every console, run bootstrap.py path", flush=True)


def respell_paths() -> None:
    """Name the checkout by `../..`. Python before 3.12.4 reads a .pth in the locale's encoding."""
    for pattern in ("Lib/site-packages/*pukeko.pth", "lib/*/site-packages/*pukeko.pth"):
        for file in ENVIRONMENT.glob(pattern):
            file.write_text(os.path.relpath(ROOT, file.parent) + "\n", "ascii")


def run(*command: "str | Path", cwd: "Path | None" = None) -> None:
    if status := subprocess.run(command, cwd=cwd).returncode:
        sys.exit(status)


if __name__ == "__main__":
    main(sys.argv[1:])
