"""Whatever was done to the data and its files, a copy gives the window's figures or is refused.

PUKEKO_HISTORIES=2000 tries that many seeds.
"""

import contextlib
import io
import os
import random
import re
import shlex
from dataclasses import replace

import pytest

from algorithms import (
    NO_CLASS,
    ClassesToClusters,
    CrossValidation,
    Dataset,
    Experiment,
    Kind,
    PercentageSplit,
    PukekoError,
    ReadChoices,
    SuppliedSet,
    TrainingSet,
    load,
    parse_scheme,
    prepare,
    request_for,
    run_experiment,
    save,
)
from algorithms.clusterers.evaluation.scores import clustering_text
from algorithms.data.loading import read_pasted
from algorithms.experiments.plan import ExperimentData
from algorithms.experiments.request import AnalyseRequest
from algorithms.filters.edits import (
    AddAttribute,
    AddRows,
    DeleteRows,
    RenameAttribute,
    SetCells,
    SortRows,
)
from algorithms.filters.history import class_name
from algorithms.schemes.command_line import join_line
from workbench.cli.main import main
from workbench.workspace import reproduce
from workbench.workspace.document import DataHistory, Run, TableSource
from workbench.workspace.reproduce import NotInFile

SEEDS = int(os.environ.get("PUKEKO_HISTORIES", "80"))
FILTERS = [
    *("Normalize", "Standardize", "Discretize -B 3", "SupervisedDiscretize", "Remove -R 1"),
    *("Remove -R last", "ReplaceMissingValues", "AddExpression -E a1*2 -N twice", "AddID"),
    *("NominalToBinary", "Resample -Z 120", "Randomize -S 3", "RemovePercentage -P 20"),
    *("PrincipalComponents", "Reorder -R last,1-3", "NumericToNominal -R 3", "AddCluster"),
    *("AttributeSelection", "RemoveDuplicates", "MathExpression -E A+1", "SMOTE -K 2"),
    *("MakeIdentifier -R 2", "MakeInput -R 1", "StringToWordVector", "StringToNominal -R 2"),
]
SCHEMES = {
    "classifier": [
        *("J48", "NaiveBayes", "IBk -K 3", "LinearRegression", "REPTree", "RandomTree"),
        *("Bagging -I 2 -W J48 -- -U", 'FilteredClassifier -F "Discretize -B 2" -W OneR'),
    ],
    "clusterer": ["SimpleKMeans -N 3", "EM -N 2 -I 5", "HierarchicalClusterer"],
    "associator": ["Apriori -N 4 -C 0.5"],
    "evaluator": [
        *("InfoGainAttributeEval", "CfsSubsetEval"),
        "weka.attributeSelection.PrincipalComponents",
    ],
    "outlier": ["LOF"],
    "distance": ["EuclideanDistance", "ManhattanDistance"],
    "experiment": ["ZeroR", "IBk", "REPTree"],
}
EXTRAS = {
    "序号": lambda row: str(row + 1),
    "remark": lambda row: (
        f"customer {row} said that the parcel came late and the box was {row % 5}"
    ),
    "day": lambda row: f"2024-03-{row + 1:02}",
    "time": lambda row: f"09:{2 * row:02}",
}
NAMES = ["长度", "a b", "5", "last", '$x "y" 50%', "-c"]
SCORES = re.compile(r"^(?:Correctly|Kappa|Correlation|Mean abs|Root mean|Total [CN]).*", re.M)


class Student:
    """Does to a table what the window can, and to its files what anyone can."""

    def __init__(self, seed, folder):
        self.random, self.folder = random.Random(seed), folder
        self.extras = [name for name in EXTRAS if self.random.random() < 0.2]
        self.saved, self.option_file_changed = [], False
        self.in_files = True  # nothing yet gives a reason to refuse
        self.table = DataHistory(
            self.random.choice([self.opened] * 3 + [self.pasted, self.typed])()
        )
        if not self.table.data.attributes:
            self.extras = []
            kinds = [Kind.NUMERIC] * 3 + [Kind.NOMINAL] * 2
            for name, kind in zip(["x", "y", "code", "colour", "kind"], kinds, strict=True):
                self.apply(AddAttribute.of(name, kind))
            self.apply(AddRows.of([line.split(",") for line in self.text().split()[1:]]))

    def text(self, rows=24):
        pick, lines = self.random, [",".join([*self.extras, "x,y,code,colour,kind"])]
        for row in range(rows):
            kind = row % 2 if row < 8 else pick.randrange(2)
            y = "?" if pick.random() < 0.1 else f"{pick.uniform(10, 90):.2f}"
            colour = pick.choice(["red", "绿", "blue"])
            usual = f"{pick.gauss(kind, 0.7):.2f},{y},{row % 3},{colour},{'pq'[kind]}"
            lines.append(",".join([*(EXTRAS[name](row) for name in self.extras), usual]))
        return "\n".join(lines) + "\n"

    def file(self, name, rows=24):
        path = self.folder / name
        if path.suffix == ".csv":
            path.write_text(self.text(rows), encoding="utf-8")
        else:
            save(read_pasted(self.text(rows)).data, path)
        return path

    def opened(self):
        path = self.file(self.random.choice(["my data.csv", "数据.arff"]))
        ways = [None, ReadChoices(types=(("code", Kind.NOMINAL),), separator=",", header=True)]
        choices = self.random.choice(ways) if path.suffix == ".csv" else None
        return TableSource(load(path, choices or ReadChoices()), path.name, str(path), choices)

    def pasted(self):
        self.in_files = False
        return TableSource(read_pasted(self.text()).data, "Pasted table")

    def typed(self):
        self.in_files = False
        return TableSource(Dataset((), ()), "New table")

    def apply(self, scheme):
        data = self.table.data
        with contextlib.suppress(PukekoError):
            self.table = self.table.with_step(*prepare(data, [(scheme, class_name(data))]).history)

    def filter(self):
        self.apply(parse_scheme(self.random.choice(FILTERS), "filter"))

    def append(self):
        if not (path := self.folder / "more.csv").exists():
            self.file(path.name, 8)
        self.apply(parse_scheme(join_line(["Append", "-F", str(path)])))

    def edit(self):
        pick, data = self.random, self.table.data
        if len(data) > 2 and data.attributes:
            row, column = pick.randrange(len(data)), pick.randrange(len(data.attributes))
            edits = [
                SetCells.of([row], [column], pick.choice(["1", "?", "2.5"])),
                DeleteRows.of([0, row]),
                SortRows.of(column),
                AddRows.of(1),
                RenameAttribute.of(column, pick.choice(NAMES)),
            ]
            self.apply(pick.choice(edits))

    def choose_class(self):
        name = self.random.choice([*self.table.data.names, NO_CLASS, NO_CLASS])
        self.table = replace(self.table, class_name=name)

    def undo(self):
        fewest = 0 if self.table.source.data.attributes else 6
        self.table = replace(self.table, done=self.random.randint(fewest, len(self.table.steps)))

    def save_data(self):
        """Over the file that was opened, if there is one."""
        path = self.table.source.path or str(self.folder / "saved.arff")
        with contextlib.suppress(PukekoError):
            save(self.table.data, path)
            self.saved.insert(0, path)
            self.in_files = False

    def change_a_file(self):
        if files := sorted(self.folder.iterdir()):
            path = self.random.choice(files)
            path.unlink() if self.random.random() < 0.3 else self.file(path.name)
            self.option_file_changed |= path.name == "more.csv"
            self.in_files = False

    def work(self):
        acts = [self.filter] * 6 + [self.edit, self.choose_class] * 2
        for _act in range(self.random.randrange(6)):
            self.random.choice([*acts, self.undo, self.append, self.save_data])()

    def test_set(self):
        path = self.file("test.csv", 12)
        if self.random.random() < 0.3:
            save(self.table.data, path := self.folder / "filtered.arff")
            return SuppliedSet(load(path), True), str(path)
        unnamed = self.random.random() < 0.2  # as in a lesson
        self.in_files &= not unnamed
        return SuppliedSet(load(path), self.random.choice([None, False])), str(path) * (not unnamed)

    def run(self, family):
        pick, settings, path = self.random, {}, ""
        if family == "experiment":
            return self.experiment()
        if family == "associator":
            self.apply(parse_scheme("Discretize -B 2 -unset-class-temporarily"))
        data, line = self.table.data, pick.choice(SCHEMES[family])
        folds = CrossValidation(pick.randint(2, 4), pick.randint(-3, 9))
        split = PercentageSplit(pick.choice([50, 62.5]), pick.randint(1, 9), pick.random() < 0.3)
        compared = ClassesToClusters(data.with_default_class().class_index or 0)
        modes = {
            "classifier": [TrainingSet(), folds, split, None, None],
            "clusterer": [TrainingSet(), compared, split, None],
            "evaluator": [TrainingSet(), folds],
        }
        if family in modes:
            mode = pick.choice(modes[family])
            settings["mode"], path = (mode, "") if mode else self.test_set()
        if family in ("clusterer", "outlier", "distance"):
            settings["ignored"] = tuple(i for i in range(len(data.names)) if pick.random() < 0.3)
        if family == "classifier" and pick.random() < 0.2:
            settings["costs"] = ((0.0, 1.5), (4.0, 0.0))
        request = request_for(parse_scheme(line), data, history=self.table.applied, **settings)
        return Run(1, family, request.run(), self.table.source, "", path)

    def experiment(self):
        self.in_files &= not (self.table.done or self.table.source.choices)
        tables = [
            ExperimentData("open", self.table.data),
            str(self.file("other.csv")),
            "weather.numeric",
        ]
        plan = Experiment.of(
            self.random.sample(tables, 2),
            self.random.sample(SCHEMES["experiment"], 2),
            folds=2,
            split=self.random.choice([None, 60.0]),
            repeats=2,
        )
        request = AnalyseRequest.of(run_experiment(plan), base=self.random.randrange(2))
        return Run(1, "experiment", request.run(), None, "")

    def finished_run(self, family):
        """Many schemes refuse many tables, so try until one runs."""
        start = self.table
        for _try in range(200):
            self.work()
            with contextlib.suppress(PukekoError):
                return self.run(family)
            self.table = start
        pytest.fail("no scheme took the data")

    def copy(self, spelling, run):
        """The text, after saving whatever the refusals ask for."""
        for number in range(4):
            try:
                return spelling(run, [*self.saved, self.table.source.path])
            except NotInFile as missing:
                assert not self.in_files, missing
                save(missing.table, path := self.folder / f"as used {number}.arff")
                self.saved.insert(0, str(path))
        pytest.fail("saving the data did not help")


def printed(action):
    with contextlib.redirect_stdout(io.StringIO()) as output:
        action()
    return output.getvalue()


def figures(text):
    """Without the times, and the names that a table takes from its file."""
    return re.sub(r"(?m)^(Time taken|Relation).*", "", text).strip()


def cells(text):
    return re.findall(r"-?\d+\.\d+ ?[v*]?|\(\d+/\d+/\d+\)", text)


def check_command(family, result, text):
    if family == "classifier":
        wanted = SCORES.findall(result.text)
        assert wanted and SCORES.findall(text)[-len(wanted) :] == wanted
    elif family == "clusterer":
        assert clustering_text(result.evaluation) in text
    elif family == "evaluator" and result.folds:
        assert result.folds.text() in text
    if family == "experiment":
        assert cells(text)[: len(cells(result.text))] == cells(result.text)
    elif family == "distance":
        # Below the diagonal, row i ends with its i distances.
        for row, line in enumerate(text.splitlines()[1 - len(result.matrix) :], 1):
            shown = list(map(float, line.split()[-row:]))
            assert shown == pytest.approx(result.matrix[row, :row], abs=1e-4)
    else:
        assert result.model.text().strip() in text


@pytest.mark.filterwarnings("ignore:.*did not converge")
@pytest.mark.parametrize("seed", range(SEEDS))
def test_a_copy_gives_the_windows_figures_or_is_refused(seed, tmp_path):

    (folder := tmp_path / "files").mkdir()
    family = [*SCHEMES, "classifier", "classifier", "clusterer"][seed % 10]
    student = Student(seed, folder)
    run = student.finished_run(family)
    for _act in range(student.random.randrange(3)):
        student.random.choice([student.work, student.save_data, student.change_a_file])()

    try:
        script = student.copy(reproduce.script, run)
    except PukekoError as refusal:
        assert student.option_file_changed, refusal
        assert "more.csv" in str(refusal) or "an option names has changed" in str(refusal)
        return
    words = shlex.split(
        reproduce.command(run, [*student.saved, student.table.source.path], windows=False)
    )

    assert re.findall(r"(?m)^(?:from|import) (\S+)", script) == ["algorithms"]
    by_script = printed(lambda: exec(script, {}))
    if family == "experiment":
        assert cells(by_script) == cells(run.result.text)
        words += ["--processes", "0"]
    else:
        assert figures(by_script) == figures(run.result.text)
    check_command(family, run.result, printed(lambda: main(words[1:])))
