"""Prints benchmark tables in Markdown. Run it on an otherwise idle machine."""

import argparse
import os
import sys
import tempfile
import time
from pathlib import Path

from tests.benchmarks import accuracy, catalogue, classifiers, headline, report, window
from tests.benchmarks.commands import Weka
from tests.benchmarks.reporting import machine
from tests.benchmarks.tables import Tables

SUITES = {
    "headline": headline,
    "catalogue": catalogue,
    "classifiers": classifiers,
    "accuracy": accuracy,
    "window": window,
    "report": report,
}


def parse_arguments():
    common = argparse.ArgumentParser(add_help=False)
    common.add_argument("only", nargs="*", help="only the jobs with one of these in their names")
    common.add_argument(
        "--weka",
        default=os.environ.get("WEKA_JAR"),
        metavar="JAR",
        help="weka.jar (default: $WEKA_JAR); without it Weka's columns are left out",
    )
    common.add_argument(
        "--tables", type=Path, metavar="FOLDER", help="use the KIND-ROWS-COLUMNS.arff files here"
    )
    common.add_argument("--seed", type=int, default=1, help="for the tables that are made")
    parser = argparse.ArgumentParser(prog="python -m tests.benchmarks", description=__doc__)
    choices = parser.add_subparsers(dest="suite", required=True)
    for name, suite in SUITES.items():
        own = choices.add_parser(name, parents=[common], help=suite.__doc__.splitlines()[0])
        own.add_argument(
            "--cap", type=float, default=suite.CAP, help="the most seconds for a measurement"
        )
        suite.add_arguments(own)
    options = parser.parse_args()
    if options.weka and not Path(options.weka).is_file():
        parser.error(f"there is no file {options.weka}")
    if options.tables and not options.tables.is_dir():
        parser.error(f"there is no folder {options.tables}")
    return options


def main():
    options, started = parse_arguments(), time.perf_counter()
    sys.stdout.reconfigure(encoding="utf-8", line_buffering=True)
    os.environ["PUKEKO_LANGUAGE"] = "en"
    weka = Weka(Path(options.weka)) if options.weka else None
    print(machine(weka), end="\n\n")

    def wanted(name):
        return not options.only or any(word.lower() in name.lower() for word in options.only)

    with tempfile.TemporaryDirectory(prefix="pukeko-benchmarks-") as folder:
        # An installed program has its bytecode, whatever the settings of this shell.
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        os.environ["PYTHONPYCACHEPREFIX"] = str(Path(folder, "bytecode"))
        tables = Tables(Path(folder), options.tables, options.seed)
        SUITES[options.suite].run(options, wanted, tables, weka)
    print(f"\nThis took {time.perf_counter() - started:.0f} s.")


if __name__ == "__main__":
    main()
