"""Marking one student's answers, with wrong figures carried forward and usual slips named."""

import math
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import Enum

from algorithms.core.messages import N_, Message
from algorithms.exercises.questions import Part
from algorithms.exercises.versions import Version
from algorithms.views.expression import Expression, Slip, Value
from algorithms.views.figure import Figure
from algorithms.views.practice import Mark, mark, same_label, typed_number
from algorithms.views.step import NamedValue


class Verdict(Enum):
    """Its value tells the student."""

    RIGHT = N_("Right.")
    CARRIED = N_("This follows rightly from your earlier figure.")
    ROUGH = N_("Close. Give more digits.")
    WRONG = N_("Wrong.")
    UNREADABLE = N_("This is not a number.")
    BLANK = N_("No answer.")


_SHARES = {Verdict.RIGHT: 1.0, Verdict.CARRIED: 1.0, Verdict.ROUGH: 0.5}


@dataclass(frozen=True)
class MarkedPart:
    part: Part
    typed: str
    verdict: Verdict
    slip: Slip | None = None

    @property
    def marks(self) -> float:
        return self.part.marks * _SHARES.get(self.verdict, 0.0)

    @property
    def comment(self) -> Message:
        return Message((self.slip or self.verdict).value)


@dataclass(frozen=True, eq=False)
class Marked:
    """`questions` has the marked parts of each of the version's questions."""

    version: Version
    questions: tuple[tuple[MarkedPart, ...], ...]

    @property
    def parts(self) -> list[MarkedPart]:
        return [part for question in self.questions for part in question]

    @property
    def marks(self) -> float:
        return sum(part.marks for part in self.parts)


def mark_answers(version: Version, answers: Mapping[str, str]) -> Marked:
    """Give each answer its marks, and name its slip if it is a usual one.

    Args:
        version: From `Versions.of`.
        answers: As typed, under the keys that `version.key()` has.
    """
    marker = _Marker(version.problem.synonyms)
    questions = tuple(
        tuple(marker.marked(part, answers.get(part.key, "").strip()) for part in question.parts)
        for question in version.questions
    )
    return Marked(version, questions)


class _Marker:
    """Takes the parts in order. A student may go on from a figure as typed, or unrounded."""

    def __init__(self, synonyms: Sequence[Sequence[str]]) -> None:
        self._synonyms = synonyms
        self._typed: dict[Expression, Value] = {}
        self._unrounded: dict[Expression, Value] = {}
        self._wrong: set[Expression] = set()

    def marked(self, part: Part, typed: str) -> MarkedPart:
        figure = part.figure
        if not typed:
            return MarkedPart(part, typed, Verdict.BLANK)
        own = _own_value(figure, typed)
        if own is None:
            return MarkedPart(part, typed, Verdict.UNREADABLE)
        verdict, slip, meant = self._judged(figure, typed, own)
        self._typed[figure.term] = meant if slip is Slip.PERCENT or isinstance(own, str) else own
        self._unrounded[figure.term] = meant
        if verdict in (Verdict.WRONG, Verdict.CARRIED):
            self._wrong.add(figure.term)
        return MarkedPart(part, typed, verdict, slip)

    def _judged(self, figure: Figure, typed: str, own: Value) -> tuple[Verdict, Slip | None, Value]:
        """Also the value that the student had before rounding it."""

        def fits(value: Value) -> bool:
            if isinstance(value, str) and same_label(value, typed, self._synonyms):
                return True
            return _closeness(figure, value, typed) is Mark.RIGHT

        if fits(figure.value):
            return Verdict.RIGHT, None, figure.value
        for value, wrong in self._followed(figure):
            # Zeros follow from zeros, and show no method.
            if fits(value) and (not wrong or own or any(self._typed[each] for each in wrong)):
                return (Verdict.CARRIED if wrong else Verdict.RIGHT), None, value
        # Any share above a half rounds to 1.
        if _closeness(figure, figure.value, typed) is Mark.ROUGH and own != 1:
            return Verdict.ROUGH, None, figure.value
        for slip in figure.expression.usual_slips() if figure.expression and own else ():
            for value, _wrong in self._followed(figure, slip):
                if fits(value):
                    return Verdict.WRONG, slip, value
        if isinstance(figure.value, float):
            if abs(figure.value) <= 1 and "%" not in typed and fits(100 * figure.value):
                return Verdict.ROUGH, Slip.PERCENT, figure.value
            if fits(-figure.value):
                return Verdict.WRONG, Slip.SIGN, -figure.value
        return Verdict.WRONG, None, own

    def _followed(
        self, figure: Figure, slip: Slip | None = None
    ) -> Iterator[tuple[Value, list[Expression]]]:
        """What the student's own figures lead to, and the wrong ones among those."""
        for own in (self._unrounded, self._typed) if figure.expression else ():
            value, used = figure.expression.recomputed(own, slip)  # type: ignore[union-attr]
            if isinstance(value, str) or math.isfinite(value):
                yield value, [each for each in used if each in self._wrong]


def _own_value(figure: Figure, typed: str) -> Value | None:
    if isinstance(figure.value, str):
        return unicodedata.normalize("NFKC", typed)
    return typed_number(figure, typed)


def _closeness(figure: Figure, value: Value, typed: str) -> Mark:
    """With no second try, two decimals are enough even where they leave one digit: 0.05."""
    found = mark(NamedValue(figure.name, value), typed)
    if found is Mark.ROUGH and isinstance(value, float) and abs(value) < 0.095:
        return Mark.RIGHT
    return found
