"""The parts of setting up that need neither a network nor Windows."""

import re
import runpy
import site
import sys
import tomllib
from pathlib import Path

from hypothesis import given
from hypothesis import strategies as st
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

import bootstrap

ROOT = Path(__file__).parents[2]
edited = runpy.run_path(str(ROOT / "packaging/runtime/edit_path.py"))["edited"]
FOLDER = r"C:\用户\Pukeko\bin"


def test_a_checkout_with_a_chinese_name_is_found_in_any_encoding(tmp_path, monkeypatch):
    root = tmp_path / "实验课"
    libraries = root / ".venv/Lib/site-packages"
    libraries.mkdir(parents=True)
    (listing := libraries / "_editable_impl_pukeko.pth").write_text(str(root), "utf-8")
    monkeypatch.setattr(bootstrap, "ROOT", root)
    monkeypatch.setattr(bootstrap, "ENVIRONMENT", root / ".venv")
    monkeypatch.setattr(sys, "path", list(sys.path))
    bootstrap.respell_paths()
    site.addsitedir(str(libraries))
    assert listing.read_bytes().isascii() and sys.path[-1] == str(root)


@given(st.lists(st.sampled_from(["", r"%SystemRoot%\system32", "D:\\软件\\", FOLDER + "2"])))
def test_path_gains_one_entry_and_is_then_as_it_was(entries):
    path = ";".join(entries)
    added = edited(path, FOLDER, True)
    assert added.startswith(path) and added.split(";").count(FOLDER) == 1
    assert edited(added, FOLDER.upper(), True) == added
    assert edited(added, FOLDER, False) == path


def test_the_windows_packages_pin_a_version_that_each_dependency_allows():
    pins = dict(re.findall(r"(.+)==(.+)", (ROOT / "packaging/wheels.txt").read_text("utf-8")))
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    for needed in map(Requirement, project["dependencies"]):
        if not needed.marker or needed.marker.evaluate({"sys_platform": "win32"}):
            pin = pins.get(canonicalize_name(needed.name))
            assert pin and pin in needed.specifier, f"pin {needed} in packaging/wheels.txt"
