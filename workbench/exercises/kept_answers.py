"""Answers kept on this computer as they are typed, by exercise and student number.

The account may be shared, so once they are handed in only the place of that file is kept.
"""

import hashlib
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from algorithms.core.files import cannot_save
from algorithms.core.messages import PukekoError
from algorithms.exercises.hand_in import SUFFIX, HandIn, load_hand_in
from workbench.workspace.paths import home_folder

_PLACE = ".place"


def kept_answers(exercise: str, number: str) -> dict[str, str]:
    """`exercise` is `Versions.name`."""
    copy = _copy(exercise, number)
    with suppress(PukekoError, OSError, ValueError):
        path = copy if copy.exists() else os.fsdecode(copy.with_suffix(_PLACE).read_bytes())
        hand_in = load_hand_in(path)
        if (hand_in.exercise, hand_in.number) == (exercise, number):
            return hand_in.answers
    return {}


def keep_answers(hand_in: HandIn) -> None:
    """With no answers, nothing of the student is left."""
    with _writing(hand_in) as copy:
        if hand_in.answers:
            hand_in.save(copy)
        else:
            copy.unlink(missing_ok=True)
        copy.with_suffix(_PLACE).unlink(missing_ok=True)


def keep_only_in(hand_in: HandIn, path: Path) -> None:
    """`path` is the file that holds these answers now."""
    with _writing(hand_in) as copy:
        copy.with_suffix(_PLACE).write_bytes(os.fsencode(path.absolute()))
        copy.unlink(missing_ok=True)


@contextmanager
def _writing(hand_in: HandIn) -> Iterator[Path]:
    copy = _copy(hand_in.exercise, hand_in.number)
    try:
        copy.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        yield copy
    except OSError as error:
        raise cannot_save(copy, error) from error


def _copy(exercise: str, number: str) -> Path:
    """A number can hold any sign, and a file's name cannot."""
    name = hashlib.sha256(f"{exercise} {number}".encode(errors="replace")).hexdigest()[:32]
    return home_folder() / "answers" / f"{name}{SUFFIX}"
