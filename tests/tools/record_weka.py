"""Fill in the commands of tests/weka/runs that have no lines yet, by running Weka.

python -m tests.tools.record_weka java -cp weka.jar
"""

import subprocess
import sys

from tests.weka.recordings import DATA, RUNS, compared_lines, runs_in


def record(file, weka):
    text = file.read_text("utf-8").rstrip("\n") + "\n"
    for run in runs_in(file):
        if not run.lines:
            done = subprocess.run(
                [*weka, *run.arguments], cwd=DATA, capture_output=True, encoding="utf-8", check=True
            )
            head = f"$ {run.command}\n"
            text = text.replace(head, head + "".join(f"{x}\n" for x in compared_lines(done.stdout)))
    file.write_text(text, "utf-8", newline="\n")


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    for each in sorted(RUNS.glob("*.txt")):
        record(each, sys.argv[1:])
