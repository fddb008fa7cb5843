"""Any classifiers beside Weka's, as whole commands: on a teaching set and on a large table.

Give each as a command line, such as "SGD -F 1", or none for every classifier that Weka has. The
teaching set is cross-validated ten-fold. The large table, of 20 attributes, is trained and tested
on once.
"""

import math
import statistics
from contextlib import suppress

from algorithms.core.messages import PukekoError
from algorithms.data.loading import load
from algorithms.schemes.catalogue import entries
from algorithms.schemes.command_line import parse_scheme, scheme_tokens
from tests.benchmarks.catalogue import COLUMNS, OPTIONS
from tests.benchmarks.commands import ROOT, Finished, run_pukeko
from tests.benchmarks.reporting import print_heading, print_row, ratio, seconds
from tests.benchmarks.tables import make_table

CAP = 300
# The first kind of table that a scheme takes is used, with this teaching set.
TEACHING_SETS = {
    "mixed": "credit-g",
    "two-class": "credit-g",
    "regression": "cpu",
    "counts": "iris",
    "two-class-text": None,  # a small table of the same kind
}
KINDS = {"NaiveBayesMultinomialText": "two-class-text", "SGDText": "two-class-text"}
# Weka needs many minutes for more.
MOST_ROWS = {"GaussianProcesses": 3_000, "SMOreg": 3_000, "LMT": 5_000}


def add_arguments(parser):
    parser.add_argument("--rows", type=int, default=50_000, help="of the large table")
    parser.add_argument(
        "--processor",
        action="store_true",
        help="count processor seconds, for a busy machine; not on Windows",
    )


def run(options, wanted, tables, weka):
    wekas = (each.name for each in entries("classifier") if each.full_name.startswith("weka."))
    lines = options.only or [f"{name} {OPTIONS.get(name, '')}" for name in wekas]
    beside = ["Weka's", "ratio"]
    print_heading("classifier", "teaching set", *beside, "table", "rows", "large", *beside)
    ratios = []
    for line in lines:
        scheme = parse_scheme(line, "classifier")
        kind, rows = _kind(scheme), min(options.rows, MOST_ROWS.get(scheme.name, options.rows))
        small = ROOT / "resources" / "datasets" / f"{TEACHING_SETS[kind]}.arff"
        if not (TEACHING_SETS[kind] and _takes(scheme, load(small))):
            small = tables.path(kind, 500, COLUMNS)
        lab = _both(scheme, ["-t", small], weka, options)
        large = _both(scheme, ["-no-cv", "-t", tables.path(kind, rows, COLUMNS)], weka, options)
        print_row(line.strip(), *_cells(*lab), kind, f"{rows:,}", *_cells(*large))
        ratios.append(large[1] / large[0])
    if ratios := [each for each in ratios if 0 < each < math.inf]:
        mean = statistics.geometric_mean(ratios)
        print(f"\nOn the large tables, the geometric mean of {len(ratios)} ratios is {mean:.1f}.")


def _takes(scheme, data):
    with suppress(PukekoError):
        return bool(scheme.prepared(data))
    return False


def _kind(scheme):
    taken = (kind for kind in TEACHING_SETS if _takes(scheme, make_table(kind, 150, COLUMNS)))
    return KINDS.get(scheme.name) or next(taken, "mixed")


def _both(scheme, flags, weka, options):
    name, *rest = scheme_tokens(scheme)
    words = [name, "-o", "-force-batch-training", *flags, *rest]
    runs = (
        run_pukeko(["run", *words], options.cap),
        weka.run(words, options.cap) if weka else Finished(),
    )
    by_processor = options.processor and all(math.isfinite(each.seconds) for each in runs)
    return [each.processor if by_processor else each.seconds for each in runs]


def _cells(ours, theirs):
    return seconds(ours), seconds(theirs), ratio(theirs, ours)
