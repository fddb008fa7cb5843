"""What every writer promises about the file that it is given."""

import tempfile

import pytest

from algorithms import PukekoError, load, load_sample, save
from algorithms.data.saving import SAVE_SUFFIXES
from workbench.workspace.document import Workspace
from workbench.workspace.saving import save_workspace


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
