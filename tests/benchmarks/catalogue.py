"""Every scheme, filter, reader and writer, on a lab-sized table, a large one and ten times that.

A scheme's time is that of a run in the window's worker, with its text and views, once its kernels
are compiled. A classifier is tested on its training rows. Tables have 20 attributes and a class,
and baskets 100 items. Growth is the last time over the one before: about 10 for a job that is
linear in the rows.
"""

import logging
import math
import multiprocessing
import sqlite3
from contextlib import closing, suppress
from dataclasses import replace
from functools import lru_cache

from algorithms.core.kernels import forced
from algorithms.core.messages import PukekoError
from algorithms.data.frames import to_frame
from algorithms.data.loading import load
from algorithms.data.saving import SAVE_SUFFIXES, save
from algorithms.evaluation.modes import TrainingSet
from algorithms.filters.base import applied
from algorithms.runs.requests import request_for
from algorithms.schemes.catalogue import entries
from algorithms.schemes.command_line import parse_scheme, split_line
from tests.benchmarks.commands import best_seconds, run_pukeko
from tests.benchmarks.reporting import NOTHING, print_heading, print_row, ratio, seconds
from tests.benchmarks.tables import make_table

CAP = 40  # for the two or three runs at one size
COLUMNS = 20
ITEMS = 100
_COMPILING_CAP = 180
_KINDS = ("mixed", "regression", "numeric", "nominal", "counts", "text")
_WEKA = "weka.classifiers"
_COSTS = "[0 1 1 1; 5 0 1 1; 1 1 0 1; 1 1 1 0]"
_FILTERS = "weka.filters.unsupervised.attribute"
_TAXONOMY = "; ".join(f"aisle{i % 4} > shelf{i % 20} > item{i}" for i in range(ITEMS))
_PANEL = f"-B {_WEKA}.trees.J48 -B {_WEKA}.bayes.NaiveBayes"

# For those whose defaults do nothing, or search for long. {table} is the table's own file.
OPTIONS = {
    "MultilayerPerceptron": "-N 20",
    "Vote": _PANEL,
    "Stacking": f"{_PANEL} -X 3 -M {_WEKA}.functions.Logistic",
    "CostSensitiveClassifier": f'-cost-matrix "{_COSTS}" -W {_WEKA}.trees.J48',
    "CVParameterSelection": f'-P "M 2 20 3" -X 3 -W {_WEKA}.trees.J48',
    "SimpleKMeans": "-N 12",
    "EM": "-N 8",
    "Cobweb": "-C 0.05",
    "Remove": "-R 1-3",
    "Reorder": "-R last-first",
    "AddExpression": "-E a1*a2+a3",
    "SubsetByExpression": '-E "ATT1 > 0"',
    "MultiFilter": f"-F {_FILTERS}.ReplaceMissingValues -F {_FILTERS}.Normalize",
    "Generalize": '-C 8 -H "low > a, b; high > c, d, e"',
    "Join": '-F "{table}" -K x0 -D first',
    "Append": '-F "{table}"',
    "NumericTransform": "-R 1-7",
    "AddClassification": f"-classification -W {_WEKA}.bayes.NaiveBayes",
    "CartesianProduct": "-R 8-10",
    "ClusterMembership": "-W weka.clusterers.EM -- -N 2",
    "Copy": "-R 1-7",
    "FirstOrder": "-R 1-7",
    "MergeInfrequentNominalValues": "-R 8-10 -N 5000",
    "MergeTwoValues": "-C 8",
    "TimeSeriesDelta": "-R 1-7",
    "TimeSeriesTranslate": "-R 1-7",
    "RenameNominalValues": "-R 8-10 -N a:z",
    "DeleteRows": "-R 2-100",
    "SetCells": "-rows 1-100 -cells 0",
    "MultilevelRules": f'-taxonomy "{_TAXONOMY}"',
    "FPGrowth": "-M 0.01",
    "Apriori": "-M 0.01",
    "WrapperSubsetEval": f"-B {_WEKA}.bayes.NaiveBayes",
}
TABLES = {
    "Apriori": "baskets",
    "FPGrowth": "baskets",
    "MultilevelRules": "baskets",
    "Cobweb": "nominal",
    "NaiveBayesMultinomial": "counts",
    "SimpleLinearRegression": "regression",
    "StringToWordVector": "text",
    "StringToNominal": "text",
    "Logarithm": "counts",
    "NumericToNominal": "counts",
    "DBSCAN": "numeric",
    "Join": "mixed",
    "Append": "mixed",
}
# These families run inside another scheme.
HOSTS = {
    "kernel": f"{_WEKA}.functions.SMO -K {{name}}",
    "neighbours": f"{_WEKA}.lazy.IBk -A {{name}}",
    "search": "weka.filters.supervised.attribute.AttributeSelection -S {name}",
}
_WEKA_FLAGS = {
    "classifier": "-no-cv -o -t",
    "clusterer": "-t",
    "associator": "-t",
    "filter": "-c last -i",
    "evaluator": "-i",
}


def add_arguments(parser):
    parser.add_argument(
        "--rows", type=int, nargs=3, default=[150, 20_000, 200_000], help="the three sizes"
    )


def run(options, wanted, tables, weka):
    sizes = [f"{rows:,} rows" for rows in options.rows]
    beside = [f"whole command, {sizes[1]}", "Weka's", "ratio"] if weka else []
    print_heading("job", "table", *sizes, "growth", *beside, "note")
    with closing(Worker()) as worker:
        for name, task, argument, kind in _jobs(wanted):
            columns = ITEMS if kind == "baskets" else COLUMNS
            paths = [tables.path(kind, rows, columns) for rows in options.rows]
            times, note = _times(worker, task, argument, paths, tables.scratch, options.cap)
            cells = [*map(seconds, times), ratio(times[2], times[1])]
            if weka and task is time_scheme and not math.isnan(times[1]):
                cells += _whole_commands(argument, paths[1], weka, options.cap)
            else:
                cells += [NOTHING] * len(beside)
            print_row(name, kind, *cells, note)


class Worker:
    """One process for all the jobs, replaced when a job runs over its cap."""

    def __init__(self):
        self._pool = None

    def call(self, cap, task, *arguments):
        self._pool = self._pool or multiprocessing.get_context("spawn").Pool(1, logging.disable)
        try:
            return self._pool.apply_async(task, arguments).get(cap)
        except multiprocessing.TimeoutError:
            self.close()
            return math.inf

    def close(self):
        if self._pool:
            self._pool.terminate()
            self._pool = None


def time_scheme(line, path, scratch):
    scheme, data = parse_scheme(line.replace("{table}", path.as_posix())), _loaded(path)
    if scheme.family == "filter":
        return best_seconds(lambda: applied(scheme, data.with_default_class()), 1, 3)
    settings = {"mode": TrainingSet()} if scheme.family == "classifier" else {}
    # A fresh copy each time, since a table remembers what it has counted.
    return best_seconds(lambda: request_for(scheme, replace(data), **settings).run(), 1, 3)


def time_writing(suffix, path, scratch):
    data = _loaded(path)
    return best_seconds(lambda: save(data, scratch / f"written{suffix}"), 1, 3)


def time_reading(suffix, path, scratch):
    data, target = _loaded(path), scratch / f"read{suffix}"
    if suffix == ".sqlite":
        with closing(sqlite3.connect(target)) as database:
            to_frame(data).to_sql("data", database, if_exists="replace", index=False)
    elif suffix == ".basket":
        baskets = data.matrix() == 0
        lines = (",".join(data.names[i] for i in row.nonzero()[0]) for row in baskets)
        target.write_text("\n".join(lines), encoding="utf-8")
    else:
        save(data, target)
    return best_seconds(lambda: load(target), 1, 3)


def compile_kernels(task, *arguments):
    with forced("compiled"), suppress(PukekoError):
        task(*arguments)


@lru_cache(maxsize=3)
def _loaded(path):
    return load(path)


def _jobs(wanted):
    for entry in entries():
        if wanted(name := f"{entry.family} {entry.class_name}"):
            line = f"{entry.full_name} {OPTIONS.get(entry.class_name, '')}"
            line = (
                HOSTS[entry.family].format(name=entry.full_name) if entry.family in HOSTS else line
            )
            if entry.class_name == "Ranker":
                line += " -E weka.attributeSelection.InfoGainAttributeEval"
            yield name, time_scheme, line, TABLES.get(entry.class_name) or _suitable_kind(line)
    for suffix in (*SAVE_SUFFIXES, ".sqlite", ".basket"):
        if wanted(name := f"reader {suffix}"):
            yield name, time_reading, suffix, "baskets" if suffix == ".basket" else "mixed"
    for suffix in SAVE_SUFFIXES:
        if wanted(name := f"writer {suffix}"):
            yield name, time_writing, suffix, "mixed"


def _suitable_kind(line):
    for kind in _KINDS:
        with suppress(PukekoError):
            parse_scheme(line).prepared(make_table(kind, 150, COLUMNS))
            return kind
    return _KINDS[0]


def _times(worker, task, argument, paths, scratch, cap):
    """Stops at the first size that is refused or over the cap."""
    times, note = [math.nan] * len(paths), ""
    try:
        worker.call(_COMPILING_CAP, compile_kernels, task, argument, paths[0], scratch)
        for place, path in enumerate(paths):
            times[place] = worker.call(cap, task, argument, path, scratch)
            if math.isinf(times[place]):
                break
    except PukekoError as error:
        note = str(error)
    except Exception as error:  # one broken job should not cost the rest of the table
        note = f"FAILED: {error!r}"
    return times, note


def _whole_commands(line, path, weka, cap):
    flags = _WEKA_FLAGS.get(parse_scheme(line).family)
    if not flags or not line.startswith("weka."):
        return [NOTHING] * 3
    name, *options = split_line(line)
    words = [name, *flags.split(), path, *options]
    ours, theirs = run_pukeko(["run", *words], cap).seconds, weka.run(words, cap).seconds
    return [seconds(ours), seconds(theirs), ratio(theirs, ours)]
