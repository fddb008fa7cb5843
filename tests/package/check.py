"""Install the Windows package, use it and remove it: `python bootstrap.py package --check`.

The Python of the unpacked portable zip runs this, on Windows or under Wine, as
`check.py SETUP OUTPUT`. It changes this user's registry and PATH, and puts them back.
"""

import ctypes
import os
import shutil
import subprocess
import sys
import time
import winreg
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil

HERE = Path(__file__).absolute().parent
PORTABLE = Path(sys.prefix).parent
SCRATCH = PORTABLE.parent / "实验 课"
INSTALLED = SCRATCH / "Pukeko"
EARLIER = SCRATCH / "Earlier"
CACHE = SCRATCH / "cache"
SHORTCUT = Path(os.environ["APPDATA"], "Microsoft/Windows/Start Menu/Programs/Pukeko.lnk")
ENTRY = r"Software\Microsoft\Windows\CurrentVersion\Uninstall\Pukeko"
ARFF = r"Software\Classes\.arff"
WM_CLOSE = 0x10
PATIENCE = 900  # seconds
user32 = ctypes.windll.user32


def main(setup, output):
    if registry(ENTRY, "InstallLocation"):
        sys.exit("Uninstall Pukeko first: the check would replace it.")
    shutil.rmtree(output, ignore_errors=True)
    output.mkdir(parents=True)
    SCRATCH.mkdir()
    os.chdir(SCRATCH)
    os.environ.pop("QT_QPA_PLATFORM", None)
    os.environ.update(
        PUKEKO_HOME=str(SCRATCH / "home"),
        PUKEKO_CACHE=str(CACHE),
        PUKEKO_KERNELS="compiled",  # so that a missing kernel would appear in the cache
        PYTHONHOME=r"C:\Another Python",
    )
    with step("The portable folder gives Weka's 705, and is not written to"):
        before = files_in(PORTABLE)
        classify_credit(PORTABLE / "bin/pukeko.exe")
        assert files_in(PORTABLE) == before
    with step("Every library that Pukeko names is whole, and every kernel loads"):
        for processor in ("x86-64", "x86-64-v3"):
            run(sys.executable, "-I", HERE / "contents.py", processor)
    with arff_taken() as owner:
        path = registry("Environment", "Path")
        try:
            refusals(setup)
            cut_short(setup)
            install(setup, owner)
            use(setup, output)
            work = upgrade(setup, owner)
        finally:
            uninstall()
        with step("The uninstaller leaves only the user's work"):
            assert set(files_in(INSTALLED)) == work, list(files_in(INSTALLED))[:20]
            assert registry(ARFF) == owner and registry("Environment", "Path") == path
            assert not registry(r"Software\Classes\.pukeko") and not SHORTCUT.exists()
            assert not registry(ENTRY, "InstallLocation")
    print("The package passes, with no compiling. Its pictures and report are in", output)


def refusals(setup):
    with step("A misplaced /D and another program's folder are refused"):
        (theirs := SCRATCH / "Tools/Uninstall.exe").parent.mkdir()
        theirs.write_text("theirs")
        try:
            for tail in (f'"/D={EARLIER}"', f"/D={EARLIER} /NoPath", f"/D={theirs.parent}"):
                assert subprocess.run(f'"{setup}" /S {tail}', timeout=PATIENCE).returncode == 2
            assert theirs.read_text() == "theirs" and not registry(ENTRY, "InstallLocation")
        finally:
            shutil.rmtree(theirs.parent)


def cut_short(setup):
    with step("An installation that was cut short can be removed"):
        installer = subprocess.Popen(f'"{setup}" /S /D={EARLIER}')
        until((EARLIER / "runtime/Lib").exists)
        installer.kill()
        installer.wait()
        assert not SHORTCUT.exists()
        uninstall()
        until(lambda: not EARLIER.exists(), 30)
        assert not registry(ENTRY, "InstallLocation")


def install(setup, owner):
    with step("It installs silently in a Chinese folder, and leaves ARFF to its owner"):
        run(f'"{setup}" /S /D={EARLIER}')  # NSIS takes no quotes after /D
        assert SHORTCUT.exists() and registry(ARFF) == owner
        assert "LESSER GENERAL PUBLIC" in (EARLIER / "Licences.txt").read_text("utf-8")
    with step("A folder that cannot be written is refused, and the installed copy stays"):
        refused = subprocess.run(f'"{setup}" /S /D={EARLIER / "Licences.txt/inside"}')
        assert refused.returncode == 2 and (EARLIER / "Pukeko.exe").exists()
    with step("Installing in another folder removes the earlier copy, but not the work in it"):
        (work := EARLIER / "作业.arff").write_text("mine")
        run(f'"{setup}" /S /D={INSTALLED}')
        assert set(files_in(EARLIER)) == {work} and registry(ARFF) == owner
        assert str(EARLIER) not in registry("Environment", "Path")
    with step("The pukeko on PATH gives Weka's 705"):
        classify_credit(shutil.which("pukeko.exe", path=registry("Environment", "Path")))


def use(setup, output):
    before = files_in(INSTALLED)
    with step("The window does the labs in Chinese, and saves a report as PDF and Word"):
        run(INSTALLED / "runtime/pythonw.exe", "-I", HERE / "labs.py", output)
        until(lambda: not running(), 30)
    with step("A double click opens a workspace, with no console"):
        double_click(Path(shutil.copy(output / "实验.pukeko", SCRATCH)))
        window = until(lambda: window_titled("实验"))
        assert {each.name() for each in running()} <= {"pythonw.exe", "Pukeko.exe"}
    with step("The installer will not replace an open Pukeko"):
        assert subprocess.run([setup, "/S"], timeout=PATIENCE).returncode == 2
    with step("Quit leaves no process, and the program's folder is as it was"):
        user32.PostMessageW(window, WM_CLOSE, 0, 0)
        until(lambda: not running(), 60)
        assert files_in(INSTALLED) == before


def upgrade(setup, owner):
    """Returns the files that a student keeps among the program's."""
    with step("ARFF that was not asked for is not taken later, when nobody has it"):
        winreg.SetValue(winreg.HKEY_CURRENT_USER, ARFF, winreg.REG_SZ, "")
        try:
            run(setup, "/S")
            assert not registry(ARFF)
        finally:
            winreg.SetValue(winreg.HKEY_CURRENT_USER, ARFF, winreg.REG_SZ, owner)
    with step("It upgrades in place, and takes ARFF when asked"):
        work = {INSTALLED / "作业.arff", INSTALLED / "runtime/Lib/mine.pukeko"}
        for file in work:
            file.write_text("mine")
        run(setup, "/S", "/Arff")
        assert registry(ENTRY, "InstallLocation") == str(INSTALLED)
        assert registry(ARFF) == "Pukeko.Data"
        assert registry("Environment", "Path").count(str(INSTALLED)) == 1
        classify_credit(INSTALLED / "bin/pukeko.exe")
    return work


def uninstall():
    for each in running():  # only after a failure
        each.kill()
    for program in SCRATCH.glob("*/Uninstall.exe"):
        run(program, "/S")  # It goes on from a copy of itself.
        until(lambda program=program: not program.exists())


def double_click(file):
    """What Explorer does. Wine's own shell does not read the file types of one user."""
    kind = registry(rf"Software\Classes\{file.suffix}")
    command = registry(rf"Software\Classes\{kind}\shell\open\command")
    subprocess.Popen(command.replace("%1", str(file)))


def classify_credit(program):
    text = run(program, "run", "J48", "-t", "credit-g.arff")
    assert "Correctly Classified Instances 705 " in " ".join(text.split()), text


@contextmanager
def step(claim):
    """No step may compile."""
    print(claim, end=" ... ", flush=True)
    started = time.monotonic()
    yield
    compiled = list(CACHE.glob("kernels/*/*"))
    assert not compiled, compiled
    print(f"yes ({time.monotonic() - started:.0f} s)", flush=True)


@contextmanager
def arff_taken():
    """As on a computer that has Weka."""
    if owner := registry(ARFF):
        yield owner
        return
    with winreg.CreateKey(winreg.HKEY_CURRENT_USER, ARFF) as key:
        winreg.SetValueEx(key, "", 0, winreg.REG_SZ, "Weka")
        try:
            yield "Weka"
        finally:
            winreg.DeleteValue(key, "")


def registry(key, name=""):
    with suppress(FileNotFoundError), winreg.OpenKey(winreg.HKEY_CURRENT_USER, key) as opened:
        return winreg.QueryValueEx(opened, name)[0]
    return ""


def run(*command):
    line = command[0] if len(command) == 1 else command
    done = subprocess.run(line, capture_output=True, errors="replace", timeout=PATIENCE)
    assert done.returncode == 0, f"{line} gave {done.returncode}\n{done.stdout}{done.stderr}"
    return done.stdout


def until(condition, seconds=PATIENCE):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "it never got there"
        time.sleep(0.5)
    return value


def files_in(folder):
    found = {}
    for entry in os.scandir(folder):  # which has the times already, and is far faster under Wine
        path = Path(entry)
        found |= files_in(path) if entry.is_dir() else {path: entry.stat().st_mtime}
    return found


def running():
    found = psutil.process_iter(["exe"])
    return [each for each in found if INSTALLED in Path(each.info["exe"] or "").parents]


def window_titled(text):
    window, title = 0, ctypes.create_unicode_buffer(500)
    while window := user32.FindWindowExW(None, window, None, None):
        user32.GetWindowTextW(window, title, len(title))
        if text in title.value and "Pukeko" in title.value and user32.IsWindowVisible(window):
            return window
    return None


if __name__ == "__main__":
    main(*(Path(name).absolute() for name in sys.argv[1:]))
