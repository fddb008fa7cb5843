"""Weka's recorded runs, and what it means to agree with one.

A file in runs/ holds commands, each after `$ ` and followed by the lines that Weka printed.
Commands run in the folder of the sample data. A line that starts with `#` is a comment.
"""

import re
import shlex
from pathlib import Path
from typing import NamedTuple

RUNS = Path(__file__).with_name("runs")
DATA = Path(__file__).parents[2] / "resources" / "datasets"

_NUMBER = re.compile(r"(-?\d+(?:\.\d+)?(?:E-?\d+)?)", re.IGNORECASE)
# Times, counts of the solver's own work, and Weka's echo of the options.
_NOT_COMPARED = re.compile(r"Time taken|Elapsed time|Number of kernel eval|Options:|@relation")


class Run(NamedTuple):
    command: str
    lines: list[str]

    @property
    def arguments(self):
        return shlex.split(self.command)

    @property
    def is_filter(self):
        return self.command.startswith("weka.filters.")


def runs_in(file):
    runs = []
    for line in file.read_text("utf-8").splitlines():
        if line.startswith("$ "):
            runs.append(Run(line[2:], []))
        elif line and not line.startswith("# "):
            runs[-1].lines.append(line)
    return runs


def every_run():
    return [run for file in sorted(RUNS.glob("*.txt")) for run in runs_in(file)]


def compared_lines(output):
    lines = (" ".join(line.split()) for line in output.splitlines())
    return [line for line in lines if line.strip("=- ") and not _NOT_COMPARED.match(line)]


def lacking(run, output):
    """Weka's lines that the output does not have in order. Only a filter may print no more."""
    ours, place, missed = [_parts(line) for line in compared_lines(output)], 0, []
    for line in run.lines:
        wanted = _parts(line)
        same = (i for i in range(place, len(ours)) if _agree(wanted, ours[i], run.is_filter))
        if (found := next(same, None)) is None:
            missed.append(line)
        else:
            place = found + 1
    if run.is_filter and len(ours) != len(run.lines):
        missed.append(f"{len(run.lines)} lines in all, and not {len(ours)}")
    return missed


def _parts(line):
    parts = _NUMBER.split(line)
    return [text.replace(" ", "") for text in parts[::2]], parts[1::2]


def _agree(wanted, given, is_filter):
    return wanted[0] == given[0] and all(
        _close(*pair, is_filter) for pair in zip(wanted[1], given[1], strict=True)
    )


def _close(wanted, given, is_filter):
    """Weka writes six decimals of data. A figure of three or more may be one out in the last."""
    decimals = max(len(number.partition(".")[2]) for number in (wanted, given))
    slack = 1e-6 if is_filter else 10.0**-decimals * (decimals >= 3)
    return abs(float(wanted) - float(given)) <= 1.01 * slack + 1e-9 * abs(float(wanted))
