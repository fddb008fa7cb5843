"""Answers kept on this computer as they are typed, by exercise and student number."""

import hashlib
from contextlib import suppress
from pathlib import Path

from algorithms.core.files import cause_of
from algorithms.core.messages import Message, PukekoError
from algorithms.exercises.hand_in import SUFFIX, HandIn, load_hand_in
from workbench.workspace.paths import home_folder


def kept_answers(exercise: str, number: str) -> dict[str, str]:
    """`exercise` is `Versions.name`."""
    with suppress(PukekoError):
        return load_hand_in(_path(exercise, number)).answers
    return {}


def keep_answers(hand_in: HandIn) -> None:
    """With no answers, nothing of the student is left."""
    path = _path(hand_in.exercise, hand_in.number)
    try:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        if hand_in.answers:
            hand_in.save(path)
        else:
            path.unlink(missing_ok=True)
    except OSError as error:
        raise PukekoError(
            Message("Cannot save {path}: {cause}.", path=str(path), cause=cause_of(error))
        ) from error


def _path(exercise: str, number: str) -> Path:
    """A number can hold any sign, and a file's name cannot."""
    name = hashlib.sha256(f"{exercise} {number}".encode(errors="replace")).hexdigest()[:32]
    return home_folder() / "answers" / f"{name}{SUFFIX}"
