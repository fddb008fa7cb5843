"""The small file that a student hands in: who they are and what they typed, with no score."""

import json
import time
from collections.abc import Mapping
from dataclasses import asdict, dataclass, fields, replace
from typing import Any

from algorithms.core.files import PathLike, read_at_most, replacing
from algorithms.core.messages import Message, PukekoError
from algorithms.exercises.versions import Version, Versions, student_number

SUFFIX = ".answers"
MAX_BYTES = 200_000
MAX_TYPED = 200  # characters in a name, a number or an answer

_FORMAT, _VERSION = "pukeko-answers", 1


@dataclass(frozen=True)
class HandIn:
    """A student's answers to one version. `HandIn.of` makes one, and `save` writes it."""

    name: str
    number: str
    exercise: str  # `Versions.name`
    table: str  # the digest of the version that was answered
    saved: int  # in seconds since 1970
    answers: dict[str, str]

    @classmethod
    def of(
        cls, versions: Versions, version: Version, name: str, answers: Mapping[str, str]
    ) -> "HandIn":
        """`answers` are as typed, under each part's key."""
        if not (name.strip() and version.number):
            raise PukekoError(Message("Give your name and your student number."))
        if max(map(len, (name, version.number, *answers.values()))) > MAX_TYPED:
            raise PukekoError(
                Message("A name or an answer may have {limit} characters at most.", limit=MAX_TYPED)
            )
        typed = {key: text for key, text in answers.items() if text.strip()}
        digest, now = version.problem.digest, int(time.time())
        return cls(name.strip(), version.number, versions.name, digest, now, typed)

    def save(self, path: PathLike) -> None:
        content = {"format": _FORMAT, "version": _VERSION, **asdict(self)}
        with replacing(path) as file:
            file.write(json.dumps(content, ensure_ascii=False, indent=1).encode(errors="replace"))


def load_hand_in(path: PathLike) -> HandIn:
    return parse_hand_in(read_at_most(path, MAX_BYTES + 1))


def parse_hand_in(content: bytes) -> HandIn:
    """Anything else in the file, such as a score, is passed over."""
    if _FORMAT.encode() not in content[:MAX_BYTES].replace(b"\0", b""):  # UTF-16 has the zeros
        raise PukekoError(Message("It is not a file of answers."))
    if len(content) > MAX_BYTES:
        raise PukekoError(Message("It holds more than the limit of {limit} MB.", limit=0.2))
    damaged = PukekoError(Message("It is damaged."))
    try:
        given = json.loads(_text_of(content))
        if given["version"] > _VERSION:
            raise PukekoError(Message("It was saved by a newer Pukeko."))
        values = {field.name: given[field.name] for field in fields(HandIn)}
        texts = [values[key] for key in ("name", "number", "exercise", "table")]
        texts += values["answers"].values()
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError) as error:
        raise damaged from error
    if not (all(map(_is_typed, texts)) and isinstance(values["saved"], int)):
        raise damaged
    if not (number := student_number(values["number"])):
        raise damaged
    return replace(HandIn(**values), number=number)


def _text_of(content: bytes) -> str:
    """Notepad may have saved it again."""
    try:
        return content.decode(json.detect_encoding(content))
    except UnicodeDecodeError:
        return content.decode("gb18030")


def _is_typed(text: Any) -> bool:
    is_text = isinstance(text, str) and len(text) <= MAX_TYPED
    return is_text and not any("\ud800" <= sign <= "\udfff" for sign in text)
