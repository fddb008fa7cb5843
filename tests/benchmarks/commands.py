"""Running a whole command, with its time and peak memory."""

import math
import os
import re
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

ROOT = Path(__file__).parents[2]
_SAMPLE_EVERY = 0.01  # seconds


@dataclass(frozen=True)
class Finished:
    seconds: float = math.nan  # infinite past the cap; NaN if it failed or was not run
    peak: float = math.nan  # resident bytes
    output: str = ""
    processor: float = math.nan  # seconds; Windows does not count them

    def figure(self, pattern):
        """The last number that the pattern's group finds in the output."""
        found = re.findall(pattern, self.output)
        return float(found[-1]) if found else math.nan


def run_command(words, cap):
    with tempfile.TemporaryFile() as output, tempfile.TemporaryFile() as errors:
        started, spent = time.perf_counter(), _children_seconds()
        process = subprocess.Popen(list(map(str, words)), stdout=output, stderr=errors, cwd=ROOT)
        peaks, done = [0], threading.Event()
        watcher = threading.Thread(target=_watch, args=(process, started + cap, peaks, done))
        watcher.start()
        try:
            failed = process.wait()
            seconds = time.perf_counter() - started
        finally:
            done.set()
            process.kill()
            watcher.join()
        text, complaint = (_read(file) for file in (output, errors))
    if seconds >= cap:
        return Finished(math.inf, peaks[0])
    # Weka reports a failure on the error stream, and still exits with 0.
    if failed or re.search(r"^\S*(Exception|Error)\b|^Weka exception", complaint, re.MULTILINE):
        return Finished(output=complaint)
    return Finished(seconds, peaks[0], text, _children_seconds() - spent)


def run_pukeko(words, cap):
    """The second of two runs, since the first may compile and cache what the command uses."""
    command = [sys.executable, ROOT / "main.py", *words]
    first = run_command(command, cap)
    return run_command(command, cap) if math.isfinite(first.seconds) else first


@dataclass(frozen=True)
class Weka:
    jar: Path

    def run(self, words, cap):
        # Some builds keep Weka's matrix libraries beside its jar.
        jar = self.jar.resolve()
        classes = os.pathsep.join([str(jar), str(jar.parent / "*")])
        settings = [
            "-Xmx8g",
            "-Dweka.packageManager.offline=true",
            "--add-opens=java.base/java.lang=ALL-UNNAMED",
        ]
        return run_command(["java", *settings, "-cp", classes, *words], cap)

    def version(self):
        return self.run(["weka.core.Version"], 60).output.partition("\n")[0].strip()


def best_seconds(work, budget=2.0, most=5):
    """The quickest of a few runs in this process; at least two, as the first may compile."""
    times = []
    while len(times) < 2 or (len(times) < most and sum(times) < budget):
        started = time.perf_counter()
        work()
        times.append(time.perf_counter() - started)
    return min(times)


def _children_seconds():
    times = os.times()
    return times.children_user + times.children_system


def _watch(process, deadline, peaks, done):
    with suppress(psutil.Error):
        parent = psutil.Process(process.pid)
        while not done.wait(_SAMPLE_EVERY):
            # On Windows, a virtual environment's Python and Oracle's java are launchers.
            family = [parent, *(parent.children(recursive=True) if os.name == "nt" else ())]
            peaks[0] = max(peaks[0], sum(member.memory_info().rss for member in family))
            if time.perf_counter() > deadline:
                for member in reversed(family):
                    member.kill()


def _read(file):
    file.seek(0)
    return file.read().decode("utf-8", "replace")
