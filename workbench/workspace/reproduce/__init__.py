"""A result as a command or a Python script that makes it again, or the reason why none would.

These functions read files and apply filters, so they run in a worker. `others` are further
files that may hold the result's tables, such as those that were saved since.
"""

import sys
from collections.abc import Sequence

from algorithms.core.messages import Message, PukekoError
from algorithms.data import notes
from algorithms.experiments.request import AnalyseRequest
from workbench.cli.experiment_flags import experiment_tokens
from workbench.cli.quoting import shell_line
from workbench.workspace.document import Run
from workbench.workspace.reproduce.inputs import experiment_inputs, run_inputs, run_tokens
from workbench.workspace.reproduce.scripts import experiment_script, run_script

_LONGEST_ON_WINDOWS = 8_191  # cmd's limit
_LONGEST_ELSEWHERE = 100_000  # Linux passes 128 kB in one word


@notes.untold()
def command(
    run: Run, others: Sequence[str] = (), *, windows: bool = sys.platform == "win32"
) -> str:
    request = run.result.request
    if isinstance(request, AnalyseRequest):
        tokens = experiment_tokens(request, *experiment_inputs(request, others))
        line = shell_line(tokens, windows=windows, command="experiment")
    else:
        line = shell_line(run_tokens(*run_inputs(run, others)), windows=windows)
    fits = len(line) <= _LONGEST_ON_WINDOWS if windows else len(line.encode()) <= _LONGEST_ELSEWHERE
    if "\0" in line or not fits:
        raise PukekoError(
            Message("A shell could not take this command. Copy it as a Python script.")
        )
    return line


@notes.untold()
def script(run: Run, others: Sequence[str] = ()) -> str:
    request = run.result.request
    if isinstance(request, AnalyseRequest):
        return experiment_script(request, *experiment_inputs(request, others))
    return run_script(*run_inputs(run, others))
