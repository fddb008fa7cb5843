"""Nothing that is handed on names its author's folders, and nothing handed over reads ours."""

import ast
import shutil
import sys
import zipfile
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import algorithms
from algorithms import AdaBoostM1, FilteredClassifier, StringToWordVector, ZeroR, run_experiment
from algorithms.classifiers.base import Classifier
from algorithms.core.files import ForbiddenFileError, reading_only_in
from algorithms.data.attribute import Attribute, Kind
from algorithms.data.loading import load
from algorithms.data.samples import sample_path
from algorithms.evaluation.modes import CrossValidation
from algorithms.experiments.analysis import Analysis
from algorithms.experiments.plan import Experiment
from algorithms.filters.base import applied
from algorithms.runs.requests import request_for
from algorithms.schemes import catalogue
from algorithms.schemes.command_line import (
    describe_scheme,
    files_of,
    format_scheme,
    join_line,
    parse_scheme,
)
from algorithms.schemes.options import settings_of
from workbench.drawing.documents.html import document_html
from workbench.drawing.report.lab import Report, Section
from workbench.jobs import tasks
from workbench.workspace import lessons
from workbench.workspace.document import DataHistory, Run, TableSource, Workspace
from workbench.workspace.paths import strip_folders
from workbench.workspace.saving import load_workspace, save_workspace, update_autosave

AUTHOR = "Li Lei"
FILES = {
    "notes.arff": "@relation notes\n@attribute town {a,b}\n@attribute text string\n"
    "@attribute class {yes,no}\n@data\n" + "a,'red sky',yes\nb,'the night',no\n" * 6,
    "towns.csv": "town,size\na,1\nb,2\n",
    "stop.txt": "the\n",
    "costs.txt": "0 1\n5 0\n",
    "levels.csv": "all,a\nall,b\n",
}


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("PUKEKO_HOME", str(tmp_path / "home"))
    (folder := tmp_path / AUTHOR / "实验").mkdir(parents=True)
    for name, text in FILES.items():
        (folder / name).write_text(text)
    return folder


def report_text(result):
    parts = {"with_pictures": False, "with_output": True, "with_working": True}
    return document_html(Report(sections=[Section(result)], **parts).document())


def words_line(path):
    handler = join_line(["WordsFromFile", "-stopwords", str(path)])
    return join_line(["StringToWordVector", "-stopwords-handler", handler])


def learner_line(folder):
    inner = ["FilteredClassifier", "--", "-F", words_line(folder / "stop.txt"), "-W", "NaiveBayes"]
    return join_line(["CostSensitiveClassifier", "-C", str(folder / "costs.txt"), "-W", *inner])


def lab(folder):
    source = TableSource(load(folder / "notes.arff"), "notes.arff", str(folder / "notes.arff"))
    joining = join_line(["Join", "-F", str(folder / "towns.csv"), "-K", "town"])
    step = applied(parse_scheme(joining), source.data.with_default_class())
    scheme = parse_scheme(learner_line(folder))
    result = request_for(scheme, step.after, history=(step,), mode=CrossValidation(2)).run()
    commands = {
        "classify": learner_line(folder),
        "filter": f'Append -F "{folder / "half typed"}',
        "experiment-tables": join_line(["", "iris.arff", source.path]),
        "experiment-schemes": join_line(["J48", learner_line(folder)]),
    }
    run = Run(1, "classifier", result, source, "2025-01-01T10:00:00", str(folder / "test.arff"))
    return Workspace((DataHistory(source, (step,), 1),), (run,), commands=commands)


def unzipped(path):
    with zipfile.ZipFile(path) as archive:
        return b"".join(map(archive.read, archive.namelist())).decode(errors="replace")


def test_nothing_handed_on_names_a_folder(folder, tmp_path):
    workspace = lab(folder)
    result = workspace.runs[0].result
    save_workspace(workspace, tmp_path / "lab.pukeko")
    tasks.save_model(result, tmp_path / "lab.pukeko-model")
    plan = Experiment.of([folder / "notes.arff"], [learner_line(folder)], folds=2, repeats=1)
    texts = [
        unzipped(tmp_path / "lab.pukeko"),
        unzipped(tmp_path / "lab.pukeko-model"),
        result.text,
        report_text(result),
        str(Analysis(run_experiment(plan))),
    ]
    (folder / "stop.txt").unlink()  # so that these now tell of an error
    texts.append(report_text(result))
    texts.append(str(Analysis(run_experiment(plan))))
    assert all("Cannot open stop.txt" in text for text in texts[-2:])
    assert all("stop.txt" in text and AUTHOR not in text for text in texts)


WRAPPERS = [
    (entry, setting)
    for entry in catalogue.entries()
    for setting in settings_of(entry.load())
    if setting.kind is Classifier and entry.family != "filter"
]


@pytest.mark.parametrize(("entry", "setting"), WRAPPERS, ids=[each[0].name for each in WRAPPERS])
def test_no_wrapper_prints_the_folder_of_its_learners_file(folder, entry, setting):
    inner = parse_scheme(join_line(["CostSensitiveClassifier", "-C", str(folder / "costs.txt")]))
    data, file = load(sample_path("weather.nominal")), "costs.txt"
    if entry.name == "IterativeClassifierOptimizer":
        inner = AdaBoostM1(classifier=inner, rounds=2)
    elif "Regression" in entry.name or entry.name == "LogitBoost":
        stops, file = (
            join_line(["WordsFromFile", "-stopwords", str(folder / "stop.txt")]),
            "stop.txt",
        )
        inner = FilteredClassifier(filter=StringToWordVector(stop_words=stops), classifier=ZeroR())
        data = data.with_column(0, Attribute("note", Kind.STRING, ("a", "b", "c")), data.columns[0])
        if Kind.NOMINAL not in entry.load().accepts.target:
            data = data.with_column(4, Attribute("play"), data.columns[4])
    scheme = entry.load()(**{setting.field: (inner,) if setting.repeated else inner})
    result = request_for(scheme, data).run()
    report = report_text(result)
    assert file in report and AUTHOR not in report + result.text + result.model.text()


def test_the_author_finds_the_files_again_and_a_teacher_those_beside_it(
    folder, tmp_path, monkeypatch
):
    workspace = lab(folder)
    save_workspace(workspace, path := tmp_path / "lab.pukeko")
    own = load_workspace(path)[0]
    assert own.table.source.path == str(folder / "notes.arff")
    assert own.runs[0].source is own.table.source
    assert own.runs[0].test_path == str(folder / "test.arff")
    assert own.runs[0].result.request.scheme == parse_scheme(learner_line(folder))
    assert parse_scheme(own.commands["classify"]) == parse_scheme(learner_line(folder))
    assert own.commands["experiment-tables"] == workspace.commands["experiment-tables"]

    monkeypatch.setenv("PUKEKO_HOME", str(tmp_path / "teacher"))
    shutil.copy(folder / "towns.csv", tmp_path)
    theirs = load_workspace(path)[0]
    assert theirs.table.source.path == "notes.arff"
    assert files_of(theirs.table.steps[0].scheme) == [str(tmp_path / "towns.csv")]


def test_two_files_of_one_name_stay_apart(folder, tmp_path):
    paths = [str(folder / "notes.arff"), str(tmp_path / "notes.arff")]
    data = load(paths[0])
    tables = tuple(DataHistory(TableSource(data, "notes.arff", path)) for path in paths)
    save_workspace(Workspace(tables), tmp_path / "lab.pukeko")
    assert [t.source.path for t in load_workspace(tmp_path / "lab.pukeko")[0].tables] == paths


@given(
    st.sampled_from(["C:\\Users\\", "\\\\server\\share\\", "/home/", "../", "D:/"]),
    st.text(" '\"%中a.-", max_size=4),
)
def test_folders_of_any_system_go_from_old_outputs_but_not_from_notes(folder, start, odd):
    path = f"{start}{AUTHOR}{odd}{start[-1]}stop.txt"
    scheme = parse_scheme(join_line(["FilteredClassifier", "-F", words_line(path)]))
    assert files_of(scheme) == [path] and AUTHOR not in describe_scheme(scheme)
    request = request_for(parse_scheme("ZeroR"), load(sample_path("weather.nominal")))
    old = replace(
        request.run(), request=replace(request, scheme=scheme), text=format_scheme(scheme)
    )
    bare = strip_folders(Workspace(runs=(Run(1, "", old, None, "", note=path),), notes=path))
    assert AUTHOR not in bare.runs[0].result.text and bare.notes == bare.runs[0].note == path


def test_opening_a_workspace_or_a_model_reads_no_other_file(folder, tmp_path):
    workspace, opened, watching = lab(folder), [], [True]
    update_autosave(workspace, tmp_path / "whole.pukeko")  # with every path, as once was usual
    tasks.save_model(workspace.runs[0].result, tmp_path / "lab.pukeko-model")
    sys.addaudithook(lambda event, what: watching and event == "open" and opened.append(what[0]))
    try:
        tasks.check(load_workspace(tmp_path / "whole.pukeko")[0].runs[0].result.request)
        tasks.load_model(tmp_path / "lab.pukeko-model")
    finally:
        watching.clear()
    names = {Path(each).name for each in opened if not isinstance(each, int)}
    assert "whole.pukeko" in names and names.isdisjoint(FILES)


def lesson_in(folder, scheme, *filters, data="notes.arff"):
    lines = ", ".join(f"'''{line}'''" for line in filters)
    text = f"data = '{data}'\nscheme = '''{scheme} '''\nfilters = [{lines}]\n"
    (path := folder / "lesson.toml").write_text(text, encoding="utf-8")
    return path


def reaching(path):
    """A scheme and its filters, for each way in which an option names a file."""
    words, path = words_line(path), str(path)
    yield (words,)
    yield "ZeroR", words + " "
    yield (join_line(["Bagging", "-W", "FilteredClassifier", "--", "-F", words]),)
    yield "ZeroR", join_line(["MultiFilter", "-F", join_line(["Append", "-F", path])]) + " "
    yield (join_line(["CostSensitiveClassifier", "-C", path]),)
    yield (join_line(["Generalize", "-F", path]),)


def test_a_lesson_reads_its_own_folder(folder):
    path = lesson_in(folder, learner_line(Path()), "Join -F towns.csv -K town")
    ready = lessons.prepare_lesson(path)
    assert ready.table.data.names[-1] == "size"
    assert ready.scheme == parse_scheme(learner_line(folder))


@pytest.mark.parametrize("declared", [True, False])
def test_a_lesson_reads_nothing_outside_its_folder(folder, tmp_path, monkeypatch, declared):
    if not declared:  # as an option would be whose author forgot to say that it names a file
        monkeypatch.setattr(lessons, "with_files", lambda scheme, _change: scheme)
    (private := tmp_path / "private.txt").write_text("0 1\n1 0\n")
    for path in (private, "../../private.txt", folder / ".." / ".." / "private.txt"):
        for lines in reaching(path):
            with pytest.raises(ForbiddenFileError, match="private"):
                lessons.prepare_lesson(lesson_in(folder, *lines))


@pytest.mark.skipif(sys.platform == "win32", reason="making a link needs a privilege there")
def test_a_lesson_does_not_follow_a_link_out_of_its_folder(folder, tmp_path):
    (tmp_path / "private.csv").write_text("a,b\n1,x\n")
    (folder / "link.csv").symlink_to(tmp_path / "private.csv")
    for lines in reaching("link.csv"):
        with pytest.raises(ForbiddenFileError):
            lessons.prepare_lesson(lesson_in(folder, *lines))
    with pytest.raises(ForbiddenFileError):
        lessons.prepare_lesson(lesson_in(folder, "ZeroR", data="link.csv"))
    with pytest.raises(ForbiddenFileError), reading_only_in(folder):
        load(folder / "link.csv")


def test_schemes_open_files_only_through_permitted_path():
    root, direct = Path(algorithms.__file__).parent, []
    # These read Pukeko's own files, a path that `loading.read` has passed, or what a teacher marks.
    trusted = {"__init__.py", "core", "data", "storage", "experiments", "exercises"}
    for path in root.rglob("*.py"):
        nodes = ast.walk(ast.parse(path.read_bytes()))
        for call in (node for node in nodes if isinstance(node, ast.Call)):
            name = getattr(call.func, "attr", getattr(call.func, "id", ""))
            if name in {"open", "read_text", "read_bytes", "read_csv", "loadtxt", "fromfile"}:
                direct += [path.relative_to(root)] * ("permitted_path(" not in ast.unparse(call))
    assert direct and not [path for path in direct if path.parts[0] not in trusted]
