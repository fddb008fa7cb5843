"""The headline jobs, beside Weka and the fastest library.

Computation leaves out start-up, loading and compiling. Ours and the library's is the best of up
to five runs. Weka runs once, and its figure is the one that it prints. For a clusterer it prints
none, so the time of the same command with a clusterer that does nothing is taken off.
"""

import math
import sys
from dataclasses import dataclass, replace

import numpy as np

from algorithms.classifiers.evaluate import evaluate
from algorithms.data.loading import load
from algorithms.schemes.command_line import full_name, parse_scheme, split_line
from tests.benchmarks.commands import Finished, best_seconds, run_command, run_pukeko
from tests.benchmarks.reporting import NOTHING, megabytes, print_heading, print_row, ratio, seconds

CAP = 120
_NUMBER = r"\s*(-?\d[\d.]*(?:E-?\d+)?)"
_REPEAT_BELOW = 1.0  # seconds
_LIBRARIES = "pandas, fastcluster, sklearn.mixture, sklearn.naive_bayes, sklearn.tree"


@dataclass(frozen=True)
class Job:
    name: str
    table: tuple[str, int, int]
    scheme: str
    flags: str
    answer: str  # what comes before a figure that both programs print
    peer: str | None = None
    library: str = "scikit-learn"
    in_weka: bool = True


_FOLDS, _CORRECT = "-o -v", "Correctly Classified Instances"
_BATCH = "-force-batch-training"  # as the Explorer trains, and Pukeko always
_LINKING = Job(
    "average-link hierarchy",
    ("numeric", 3_000, 20),
    "HierarchicalClusterer -L AVERAGE -N 12",
    "-c last",
    "Incorrectly clustered instances :",
    "hierarchy",
    "fastcluster",
)
_MINING = Job(
    "FPGrowth",
    ("baskets", 100_000, 200),
    "FPGrowth -M 0.005 -C 0.9 -S",
    "",
    "FPGrowth found",
    "rules",
    "pyfim",
)
_TEXT = Job(
    "StringToWordVector and NaiveBayesMultinomial, ten folds",
    ("texts", 8_000, 30_000),
    'FilteredClassifier -F "weka.filters.unsupervised.attribute.StringToWordVector -C -W 100000" '
    "-W weka.classifiers.bayes.NaiveBayesMultinomial",
    _FOLDS,
    _CORRECT,
)
LOADING = Job("loading", ("mixed", 1_000_000, 20), "ZeroR", "-no-cv -v", "", "loading", "pandas")
JOBS = (
    Job("J48, ten folds", ("mixed", 50_000, 20), "J48", _FOLDS, _CORRECT, "tree"),
    Job("NaiveBayes, ten folds", LOADING.table, "NaiveBayes", _FOLDS, _CORRECT, "bayes"),
    Job(
        "IBk, k = 5, ten folds", ("numeric", 20_000, 20), "IBk -K 5", _FOLDS, _CORRECT, "neighbours"
    ),
    Job(
        "SimpleKMeans, k = 12",
        ("numeric", 200_000, 20),
        "SimpleKMeans -N 12",
        "-c last",
        "Within cluster sum of squared errors:",
        "k_means",
    ),
    Job("EM, k = 8", ("numeric", 50_000, 20), "EM -N 8", "-c last", "Log likelihood:", "mixture"),
    _LINKING,
    replace(_LINKING, table=("numeric", 20_000, 20), in_weka=False),
    Job("Cobweb", ("nominal", 40_000, 14), "Cobweb -C 0.05", _BATCH, "Number of clusters:"),
    _MINING,
    replace(_MINING, name="Apriori", scheme="Apriori -textbook -M 0.005 -C 0.9", in_weka=False),
    _TEXT,
    replace(_TEXT, table=("texts", 50_000, 100_000), in_weka=False),
    LOADING,
)


@dataclass(frozen=True)
class Timing:
    computing: float = math.nan
    whole: Finished = Finished()  # noqa: RUF009


def add_arguments(parser):
    parser.add_argument("--scale", type=float, default=1, help="multiply every table's rows")


def run(options, wanted, tables, weka):
    results = []
    run_command(
        [sys.executable, "-c", f"import {_LIBRARIES}"], options.cap
    )  # caches their bytecode
    for job in JOBS:
        if not wanted(job.name):
            continue
        kind, rows, columns = job.table
        rows = round(rows * options.scale)
        title, path = f"{job.name}; {kind} {rows:,} × {columns}", tables.path(kind, rows, columns)
        print(f"{title} …", file=sys.stderr, flush=True)
        ours, centres = _ours(job, path, options.cap)
        extra = []
        if centres is not None:
            extra = [tables.scratch / "centres.npy"]
            np.save(extra[0], centres)
        theirs = _wekas(job, path, weka, options.cap) if weka and job.in_weka else Timing()
        timings = ours, theirs, _librarys(job, path, extra, options.cap)
        results.append((job, title, *timings))
        pairs = (f"{seconds(t.computing)} of {seconds(t.whole.seconds)}" for t in timings)
        print("  Pukeko {}; Weka {}; library {}".format(*pairs), file=sys.stderr, flush=True)
    _print_tables(results)


def _command(job, path):
    scheme, *options = split_line(job.scheme)
    return [full_name(parse_scheme(scheme)), *options, "-t", path, *job.flags.split()]


def _ours(job, path, cap):
    """Also the first centres, where the library is to start from the same ones."""
    scheme, data = parse_scheme(job.scheme), load(path)
    if "-c last" in job.flags:
        data = data.without([-1])

    def compute():
        if job is LOADING:
            return load(path)
        if scheme.family == "classifier":
            return str(evaluate(scheme, data))
        model = scheme.fit(data)
        if scheme.family == "clusterer":
            model.training_clusters(data)
        return model

    computing = best_seconds(compute)
    centres = compute().first_centres.T if job.peer == "k_means" else None
    whole = run_pukeko(["run", *_command(job, path)], cap)
    return Timing(computing, _checked(whole)), centres


def _wekas(job, path, weka, cap):
    whole = _checked(weka.run(_command(job, path), cap))
    family = parse_scheme(job.scheme).family
    if job is LOADING:
        return Timing(whole.seconds - weka.run(["weka.core.Version"], cap).seconds, whole)
    if family == "clusterer":
        idle = weka.run(_command(replace(job, scheme="FarthestFirst -N 1"), path), cap)
        return Timing(max(whole.seconds - idle.seconds, 0), whole)
    before = "perform cross-validation:" if family == "classifier" else "Elapsed time:"
    return Timing(whole.figure(before + _NUMBER), whole)


def _librarys(job, path, extra, cap):
    if not job.peer:
        return Timing()

    def script(repeats):
        words = [sys.executable, "-m", "tests.benchmarks.peers", job.peer, path, repeats, *extra]
        return _checked(run_command(words, cap))

    whole = script(1)
    computing = whole.figure("seconds:" + _NUMBER)
    if computing < _REPEAT_BELOW:
        computing = min(computing, script(5).figure("seconds:" + _NUMBER))
    return Timing(computing, whole)


def _checked(finished):
    if math.isnan(finished.seconds):
        print("  failed:", finished.output.strip()[-300:], file=sys.stderr)
    return finished


def _agreement(job, ours, theirs):
    mine, wekas = (each.whole.figure(job.answer + _NUMBER) for each in (ours, theirs))
    if not job.answer or math.isnan(wekas):
        return NOTHING
    return "yes" if math.isclose(mine, wekas, rel_tol=1e-9) else f"no: {mine:.10g}, {wekas:.10g}"


def _beside(ours, *others):
    cells = (cell for other in others for cell in (seconds(other), ratio(other, ours)))
    return seconds(ours), *cells


def _print_tables(results):
    print("Computation\n")
    print_heading("job", "Pukeko", "Weka", "ratio", "library", "ratio", "which", "Weka's answer")
    for job, title, ours, weka, library in results:
        times = _beside(ours.computing, weka.computing, library.computing)
        print_row(title, *times, job.library if job.peer else NOTHING, _agreement(job, ours, weka))
    print("\nThe whole command, with start-up and loading\n")
    print_heading("job", "Pukeko", "Weka", "ratio", "pandas and the library", "ratio")
    for _, title, *timings in results:
        print_row(title, *_beside(*(timing.whole.seconds for timing in timings)))
    print("\nPeak memory of the whole command, sampled every 10 ms\n")
    print_heading("job", "Pukeko", "Weka", "ratio", "pandas and the library")
    for _, title, *timings in results:
        ours, weka, library = (timing.whole.peak for timing in timings)
        print_row(title, megabytes(ours), megabytes(weka), ratio(weka, ours), megabytes(library))
