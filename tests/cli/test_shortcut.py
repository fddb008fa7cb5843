import configparser
import os
import plistlib
import shlex
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest

from algorithms.storage import models
from workbench.cli import shortcut
from workbench.cli.main import main
from workbench.workspace import saving

SUFFIXES = {".arff", saving.SUFFIX, models.SUFFIX}


@pytest.mark.skipif(sys.platform != "linux", reason="desktop entries are Linux's")
def test_the_desktop_entry_starts_pukeko_and_can_be_removed(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(share := tmp_path / "实验 课"))
    assert main(["shortcut"]) == 0
    parser = configparser.RawConfigParser()
    parser.read(share / "applications/pukeko.desktop", "utf-8")
    *command, files = shlex.split(parser["Desktop Entry"]["Exec"])
    assert files == "%f"
    assert subprocess.check_output([*command, "--help"], cwd=tmp_path).startswith(b"pukeko [FILE]")
    types = ElementTree.parse(share / "mime/packages/pukeko.xml").getroot()
    assert {each[1].get("pattern")[1:] for each in types} == SUFFIXES

    assert main(["shortcut", "--remove"]) == 0
    assert not list(share.rglob("pukeko.*"))


def test_an_exec_line_is_escaped_as_the_specification_says():
    entry, *_others = shortcut.desktop_entry(Path(), ['/a b/$x\\100%"']).values()
    assert rb'Exec="/a b/\\$x\\\\100%%\\"" %f' in entry.splitlines()


def test_the_mac_application_claims_the_files_and_leaves_arff_to_weka(tmp_path, monkeypatch):
    monkeypatch.setattr(Path, "home", lambda: tmp_path)
    monkeypatch.setattr(sys, "platform", "darwin")
    assert shortcut.main([]) == 0
    contents = tmp_path / "Applications/Pukeko.app/Contents"
    described = plistlib.loads((contents / "Info.plist").read_bytes())
    ranks = {
        f".{each['CFBundleTypeExtensions'][0]}": each["LSHandlerRank"]
        for each in described["CFBundleDocumentTypes"]
    }
    assert set(ranks) == SUFFIXES and ranks[".arff"] == "Alternate"
    assert os.access(contents / "MacOS" / described["CFBundleExecutable"], os.X_OK)
    assert (contents / "Resources" / described["CFBundleIconFile"]).read_bytes()[:4] == b"icns"
    assert shortcut.main(["--remove"]) == 0
    assert not contents.parent.exists()
