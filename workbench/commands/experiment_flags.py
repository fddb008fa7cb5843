"""The flags of `pukeko experiment`, to and from an experiment."""

import argparse
from collections.abc import Sequence
from dataclasses import replace

from algorithms.core.formats import exact
from algorithms.core.messages import Message, PukekoError, _
from algorithms.evaluation.modes import PercentageSplit
from algorithms.experiments.plan import Experiment, Measure
from algorithms.experiments.request import AnalyseRequest
from algorithms.filters.history import prepare
from workbench.commands.flags import class_choice, class_tokens
from workbench.commands.reading_flags import CommandParser, DataFileNames


class ExperimentParser(CommandParser):
    def __init__(self) -> None:
        purpose = _("Compare classifiers on files, by repeated cross-validation and a t-test.")
        super().__init__("experiment", purpose)
        add, measures = self.add_argument, [each.value for each in Measure]
        add("files", nargs="+", action=DataFileNames, metavar="FILE", help=_("the data files"))
        add(
            "-c",
            dest="classes",
            action="append",
            default=[],
            metavar="CLASS",
            help=_("by position or name (default: last); give one for all files, or one for each"),
        )
        add(
            "-W",
            "--scheme",
            action="append",
            required=True,
            help=_("a classifier with its options, in quotes; give one -W for each"),
        )
        add("-x", "--folds", type=int, default=10, metavar="N", help=_("default: 10"))
        add(
            "--split",
            type=float,
            metavar="PERCENT",
            help=_("train on this share, in place of folds"),
        )
        add("-r", "--repeats", type=int, default=10, metavar="N", help=_("default: 10"))
        add("--measure", choices=measures, metavar="NAME", help=", ".join(measures))
        add(
            "--base",
            type=int,
            default=1,
            metavar="N",
            help=_("the scheme to test the others against"),
        )
        add("--significance", type=float, default=0.05, metavar="P", help=_("default: 0.05"))
        add("--csv", metavar="FILE", help=_("save the figures of every fold"))
        add("--plot", metavar="FILE", help=_("save a plot, as PNG, SVG or PDF"))
        add("--working", action="store_true", help=_("show each t-test"))
        add("--processes", type=int, metavar="N", help=_("default: one for each core"))
        add("--scheduler", default="", metavar="ADDRESS", help=_("run on this dask scheduler"))


def read_experiment(given: argparse.Namespace) -> Experiment:
    classes = given.classes * len(given.files) if len(given.classes) == 1 else given.classes
    if classes and len(classes) != len(given.files):
        raise PukekoError(Message("Give one -c for all the files, or one for each."))
    plan = Experiment.of(
        given.files, given.scheme, folds=given.folds, split=given.split, repeats=given.repeats
    )
    if not classes:
        return plan
    tables = (
        replace(table, data=prepare(table.data, (), class_choice(text, table.data)).data)
        for table, text in zip(plan.tables, classes, strict=True)
    )
    return replace(plan, tables=tuple(tables))


def experiment_tokens(
    request: AnalyseRequest, paths: Sequence[str], classes: Sequence[int | None]
) -> list[str]:
    """`classes` has the position of each file's class, or is empty for their defaults."""
    plan = request.outcome.experiment
    mode = plan.mode
    return [
        *paths,
        *(token for index in classes for token in class_tokens(index)),
        *(token for scheme in plan.scheme_names for token in ("-W", scheme)),
        *(
            ("--split", exact(mode.percent))
            if isinstance(mode, PercentageSplit)
            else ("--folds", str(mode.folds))
        ),
        *("--repeats", str(plan.repeats), "--measure", request.measure.value),
        *("--base", str(request.base + 1), "--significance", exact(request.significance)),
    ]
