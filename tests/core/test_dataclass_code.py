import os
import subprocess
import sys
from pathlib import Path

SCRIPT = """
import sys
from dataclasses import dataclass
from algorithms.core.dataclass_code import keep_between_commands

keep_between_commands()
compiled = []
sys.addaudithook(lambda event, _: event == "compile" and compiled.append(event))

@dataclass(frozen=True)
class Point:
    "A docstring."
    x: int = int(sys.argv[1])

print(Point(), Point() == Point(1), bool(compiled))
"""


def test_kept_code_gives_the_same_class_without_compiling_and_damage_costs_nothing(tmp_path):
    def run(default):
        command = [sys.executable, "-c", SCRIPT, default]
        environment = os.environ | {"PUKEKO_CACHE": str(tmp_path)}
        root = Path(__file__).parents[2]
        return subprocess.check_output(command, env=environment, cwd=root, text=True).strip()

    assert run("1") == "Point(x=1) True True"
    assert run("2") == "Point(x=2) False False"
    [file] = tmp_path.glob("*/dataclasses.*")
    file.write_bytes(file.read_bytes()[:-9])
    assert run("1") == "Point(x=1) True True"
