"""Turn a Windows Python with Pukeko's wheels into the package. The builder's Python runs this."""

import compileall
import io
import json
import os
import py_compile
import re
import shutil
import sys
import zipfile
from importlib import metadata, resources
from pathlib import Path

from PIL import Image
from tools import BANNER, CACHE, HERE, ICON, ROOT, WHEELS
from trim import trim

sys.path.insert(0, str(ROOT))

from algorithms.core import kernel_store
from algorithms.runs import precompile
from workbench.window.licences import notices

_COMMAND = "import sys\nfrom workbench.cli.windowed import main\n\nsys.exit(main())\n"


def assemble(folder: Path) -> None:
    runtime = folder / "runtime"
    libraries = runtime / "Lib" / "site-packages"
    _require_pins(libraries)
    _copy_conda_licences(runtime, libraries / "resources" / "licences")
    trim(runtime)
    pages = (f"{'=' * 80}\n{title}\n\n{text}\n" for title, text in notices(libraries).items())
    (folder / "Licences.txt").write_text("\n".join(pages), "utf-8-sig", newline="\r\n")
    _add_kernels(libraries / kernel_store.INSTALLED.relative_to(ROOT))
    _add_font_list(runtime / "matplotlib")
    shutil.copy(HERE / "runtime" / "sitecustomize.py", libraries)
    shutil.copy(HERE / "runtime" / "edit_path.py", runtime)
    _add_command(folder / "bin" / "pukeko.exe")
    _draw_banner()
    # Unchecked, because a zip or a USB stick changes the sources' times.
    unchecked = py_compile.PycInvalidationMode.UNCHECKED_HASH
    if not compileall.compile_dir(
        runtime / "Lib", quiet=1, workers=0, invalidation_mode=unchecked, stripdir=str(folder)
    ):
        sys.exit("Some modules have no bytecode.")


def _require_pins(libraries: Path) -> None:
    pins = WHEELS.read_text("utf-8").split()
    found = metadata.distributions(path=[str(libraries)])
    used = (f"{re.sub(r'[-_.]+', '-', each.name).lower()}=={each.version}" for each in found)
    if new := [pin for pin in used if pin not in pins and not pin.startswith("pukeko==")]:
        sys.exit(f"Add these lines to {WHEELS}:\n" + "\n".join(new))


def _copy_conda_licences(runtime: Path, folder: Path) -> None:
    pinned = re.findall(r"^[^=]+", (HERE / "conda.txt").read_text("utf-8"), re.MULTILINE)
    for record in runtime.glob("conda-meta/*.json"):
        package = json.loads(record.read_bytes())
        if package["name"] in pinned:
            files = sorted(Path(package["extracted_package_dir"]).glob("info/licenses/*"))
            plain = (file for file in files if file.suffix.lower() not in (".rtf", ".docx"))
            texts = [package["license"], *(file.read_text("utf-8", "replace") for file in plain)]
            name = f"{package['name']} {package['version']}.txt"
            (folder / name).write_text("\n\n".join(texts), "utf-8")


def _add_kernels(store: Path) -> None:
    print("Compiling the kernels that are new or changed", flush=True)
    kept = CACHE / f"kernels-numba-{metadata.version('numba')}"
    precompile.build_for_package(kept, "win32")
    for kernel in precompile.entry_kernels():
        for target in kernel_store.targets("win32"):
            file = kernel_store.file_of(kernel.name, target, store)
            file.parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(kernel_store.file_of(kernel.name, target, kept), file)


def _add_font_list(folder: Path) -> None:
    """Only matplotlib's own fonts, whose paths it keeps relative. See sitecustomize.py."""
    os.environ.update(MPLCONFIGDIR=str(folder), MPL_IGNORE_SYSTEM_FONTS="1")
    import matplotlib.font_manager  # noqa: F401


def _add_command(program: Path) -> None:
    """The launcher that pip uses, but finding Python relative to itself."""
    script = io.BytesIO()
    with zipfile.ZipFile(script, "w") as archive:
        archive.writestr("__main__.py", _COMMAND)
    launcher = (resources.files("distlib") / "t64.exe").read_bytes()
    # -I keeps out the settings and libraries of any other Python on the computer.
    python = b"#!<launcher_dir>\\..\\runtime\\python.exe -I\n"
    program.parent.mkdir()
    program.write_bytes(launcher + python + script.getvalue())


def _draw_banner() -> None:
    """For the installer's first and last pages, at twice their size for sharp screens."""
    bird = Image.open(ICON).convert("RGBA")
    banner = Image.new("RGB", (328, 628), "#eaf2fb")
    banner.paste(bird, ((banner.width - bird.width) // 2, 90), bird)
    banner.save(BANNER)


if __name__ == "__main__":
    assemble(Path(sys.argv[1]))
