"""The whole `pukeko report` command, for a tree, clusters and rules on tables of two sizes."""

import tempfile
from pathlib import Path

from algorithms import load, request_for
from algorithms.filters.history import prepare
from algorithms.schemes.command_line import parse_scheme
from tests.benchmarks.commands import run_pukeko
from tests.benchmarks.reporting import print_heading, print_row, seconds

CAP = 120
_SUFFIXES = (".docx", ".pdf", ".html")


def add_arguments(parser):
    parser.add_argument("--rows", type=int, nargs="+", default=[300, 100_000])


def run(options, wanted, tables, weka):
    from workbench.workspace.document import DataHistory, Run, TableSource, Workspace
    from workbench.workspace.saving import save_workspace

    print_heading("Rows", *_SUFFIXES)
    for rows in options.rows:
        source = TableSource(data := load(tables.path("mixed", rows, 20)), "table.arff")
        binned = prepare(data, [(parse_scheme("Discretize -B 2"), None)]).data
        jobs = (("J48", data), ("SimpleKMeans -N 3", data), ("Apriori -C 0.6", binned))
        results = (request_for(parse_scheme(line), table).run() for line, table in jobs)
        runs = (Run(n, "", result, source, "2027-01-01") for n, result in enumerate(results, 1))
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "lab.pukeko")
            save_workspace(Workspace((DataHistory(source),), tuple(runs)), path)
            commands = (["report", path, path.with_suffix(suffix)] for suffix in _SUFFIXES)
            print_row(rows, *(seconds(run_pukeko(c, options.cap).seconds) for c in commands))
