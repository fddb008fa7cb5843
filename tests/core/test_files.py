"""What readers and writers promise about the file that they are given."""

import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

import pytest

from algorithms import PukekoError, load, load_sample, save
from algorithms.data.saving import SAVE_SUFFIXES
from workbench.workspace.document import Workspace
from workbench.workspace.saving import save_workspace

on_windows = pytest.mark.skipif(sys.platform != "win32", reason="only Windows locks open files")


@pytest.mark.parametrize("suffix", [*SAVE_SUFFIXES, ".pukeko"])
def test_a_read_only_file_is_refused_and_left_whole(tmp_path, suffix):
    (path := tmp_path / f"handout{suffix}").write_text("the teacher's")
    path.chmod(0o444)
    write, content = (
        (save_workspace, Workspace()) if suffix == ".pukeko" else (save, load_sample("iris"))
    )
    with pytest.raises(PukekoError, match=r"handout.*read-only"):
        write(content, path)
    assert path.read_text() == "the teacher's" and list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize("suffix", SAVE_SUFFIXES)
def test_data_is_saved_without_a_temporary_folder(tmp_path, monkeypatch, suffix):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "gone"))
    save(iris := load_sample("iris"), path := tmp_path / f"iris{suffix}")
    assert load(path).columns[0].tolist() == iris.columns[0].tolist()


@contextmanager
def held(path, *, others_may_read):
    """As Excel holds a file, or with no sharing at all."""
    import _winapi

    access = _winapi.GENERIC_READ | _winapi.GENERIC_WRITE
    handle = _winapi.CreateFile(str(path), access, others_may_read, 0, _winapi.OPEN_EXISTING, 0, 0)
    try:
        yield
    finally:
        _winapi.CloseHandle(handle)


@on_windows
@pytest.mark.parametrize("suffix", SAVE_SUFFIXES)
def test_a_file_that_excel_holds_can_be_read(tmp_path, suffix):
    save(load_sample("iris"), path := tmp_path / f"成绩{suffix}")
    with held(path, others_may_read=True):
        assert len(load(path)) == 150


@on_windows
def test_a_file_that_is_not_shared_names_the_cause(tmp_path):
    save(load_sample("iris"), path := tmp_path / "成绩.csv")
    with (
        held(path, others_may_read=False),
        pytest.raises(PukekoError, match=r"成绩\.csv: another program has it open"),
    ):
        load(path)


@on_windows
def test_saving_over_a_held_file_says_to_close_it(tmp_path):
    (path := tmp_path / "成绩.csv").write_text("old")
    with (
        held(path, others_may_read=True),
        pytest.raises(PukekoError, match=r"成绩\.csv: another program .* Close it"),
    ):
        save(load_sample("iris"), path)
    assert path.read_text() == "old" and list(tmp_path.iterdir()) == [path]


def test_saving_outlasts_a_program_that_soon_lets_go(tmp_path, monkeypatch):
    replace, refusals = Path.replace, [PermissionError(), PermissionError()]

    def busy(draft, target):
        if refusals:
            raise refusals.pop()
        return replace(draft, target)

    monkeypatch.setattr(Path, "replace", busy)
    save(load_sample("iris"), path := tmp_path / "iris.csv")
    assert not refusals and len(load(path)) == 150


def test_a_folder_is_not_taken_for_a_held_file(tmp_path):
    (folder := tmp_path / "data.csv").mkdir()
    with pytest.raises(PukekoError, match="Is a directory"):
        save(load_sample("iris"), folder)
    with pytest.raises(PukekoError, match=r"directory|folder"):
        load(folder)
