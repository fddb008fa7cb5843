"""Times `pukeko mark` on a class: `python -m tests.benchmarks.marking [STUDENTS] [LESSON...]`."""

import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from algorithms import HandIn
from workbench.exercises.lesson_files import open_exercise
from workbench.workspace.lessons import shipped_lessons


def fill(folder, lesson, students):
    """A fifth of the answers are wrong, and a tenth are blank."""
    versions, chance = open_exercise(lesson)[1], random.Random(1)
    for number in range(20270001, 20270001 + students):
        version = versions.of(number)
        answers = {
            key: chance.choices([answer, f"{chance.random():.3f}", ""], [7, 2, 1])[0]
            for key, answer in version.key().items()
        }
        HandIn.of(versions, version, f"学生{number}", answers).save(folder / f"{number}.answers")


def main(students="300", *wanted):
    for lesson in shipped_lessons():
        if not wanted or any(word in lesson.stem for word in wanted):
            with tempfile.TemporaryDirectory() as top:
                (folder := Path(top, "class")).mkdir()
                fill(folder, lesson, int(students))
                command = [sys.executable, Path(__file__).parents[2] / "main.py", "mark"]
                started = time.perf_counter()
                subprocess.run([*command, lesson, folder], check=True, capture_output=True)
                print(f"{lesson.stem:<24}{time.perf_counter() - started:6.1f} s")


if __name__ == "__main__":
    main(*sys.argv[1:])
