"""Ten-fold accuracy on the teaching sets, for the learners that need not give Weka's model.

Both programs cut the same folds. A mean is over the sets that both finished.
"""

import math
from statistics import fmean

from algorithms.classifiers.evaluate import evaluate
from algorithms.core.parallel import parallel_map
from algorithms.data.samples import load_sample, sample_path
from algorithms.schemes.command_line import full_name, parse_scheme
from tests.benchmarks.reporting import NOTHING, print_heading, print_row

CAP = 60
LEARNERS = (
    "Logistic",
    "SMO",
    "MultilayerPerceptron",
    "SimpleCart",  # only where Weka has its simpleCART package
)
SETS = (
    "iris",
    "labor",
    "glass",
    "vote",
    "breast-cancer",
    "ionosphere",
    "diabetes",
    "credit-g",
    "soybean",
    "segment-challenge",
)


def add_arguments(parser):
    parser.add_argument("--sets", nargs="+", default=SETS, help="the samples to use")
    parser.add_argument("--repeats", type=int, default=1, help="average over this many seeds")


def run(options, wanted, tables, weka):
    print("Percent correct: Pukeko" + " / Weka" * bool(weka), end="\n\n")
    print_heading("learner", *options.sets, "mean", *["difference"] * bool(weka))
    for name in filter(wanted, LEARNERS):
        _print_learner(parse_scheme(name), options, weka)


def _print_learner(scheme, options, weka):
    seeds = range(1, options.repeats + 1)

    def ours(sample):
        return fmean(100 * evaluate(scheme, load_sample(sample), seed=s).accuracy for s in seeds)

    def theirs(sample):
        words = [full_name(scheme), "-t", sample_path(sample), "-o", "-v", "-s"]
        runs = (weka.run([*words, seed], options.cap) for seed in seeds)
        return fmean(run.figure(r"Correctly Classified Instances\s+\S+\s+(\S+)") for run in runs)

    mine = list(map(ours, options.sets))
    if not weka:
        print_row(scheme.name, *map(_percent, [*mine, fmean(mine)]))
        return
    pairs = list(zip(mine, parallel_map(theirs, options.sets), strict=True))
    both = [pair for pair in pairs if not math.isnan(pair[1])]
    means = tuple(map(fmean, zip(*(both or pairs), strict=True)))
    cells = (" / ".join(map(_percent, pair)) for pair in (*pairs, means))
    print_row(scheme.name, *cells, f"{means[0] - means[1]:+.2f}" if both else NOTHING)


def _percent(value):
    return NOTHING if math.isnan(value) else f"{value:.1f}"
