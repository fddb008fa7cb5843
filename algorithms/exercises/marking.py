"""Marking one student's answers, with wrong figures carried forward and usual slips named."""

import math
import unicodedata
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import Enum

from algorithms.core.messages import N_, Message
from algorithms.exercises.problem import Problem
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
_PAPER_DECIMALS = (4, 3, 2)
_FEWEST_GUESSES = 3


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
    typed = {part: answers.get(part.key, "").strip() for part in version.found.parts}
    marker = _Marker(version.problem.synonyms, _guess(typed))
    questions = tuple(
        tuple(marker.marked(part, typed[part]) for part in question.parts)
        for question in version.questions
    )
    return Marked(version, questions)


def typing_advice(problem: Problem, figure: Figure, typed: str) -> Message | None:
    """Why it cannot be read as an answer. It never depends on whether the answer is right."""

    def is_in_table(text: str) -> bool:
        words = (x for each in problem.data.attributes for x in (each.name, *each.labels))
        return any(same_label(each, text, problem.synonyms) for each in words)

    if not typed.strip():
        return None
    if isinstance(figure.value, str):
        if is_in_table(figure.value):
            advice = Message("Type a name or a label as the table has it.")
            return None if is_in_table(typed) else advice
        if not figure.value.isdecimal():  # as a cluster's number is
            return None
    return Message(Verdict.UNREADABLE.value) if typed_number(figure, typed) is None else None


def _guess(typed: Mapping[Part, str]) -> float | None:
    """A number that is wrong in several boxes and fills most of those answered."""
    numbers, wrong = Counter[float](), Counter[float]()
    for part, text in typed.items():
        if isinstance(own := _own_value(part.figure, text), float):
            numbers[own] += 1
            wrong[own] += mark(part.figure, text) is not Mark.RIGHT
    often = (own for own, count in wrong.items() if count >= _FEWEST_GUESSES)
    return next((own for own in often if 2 * numbers[own] > numbers.total()), None)


class _Marker:
    """Takes the parts in order. A student may go on from a figure as typed, or unrounded."""

    def __init__(self, synonyms: Sequence[Sequence[str]], guess: float | None) -> None:
        self._synonyms, self._guess = synonyms, guess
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
            if fits(value) and self._shows_method(figure, own, wrong):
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
        if figure.expression is None:
            return
        ways = [(self._unrounded, 0), (self._typed, 0)]
        if slip is None and _is_fractional(figure.value):
            ways += [(self._typed, decimals) for decimals in _PAPER_DECIMALS]
        for own, decimals in ways:
            value, used = figure.expression.recomputed(own, slip, decimals)
            if isinstance(value, str) or (math.isfinite(value) and (value or not decimals)):
                yield value, [each for each in used if each in self._wrong]

    def _shows_method(self, figure: Figure, own: Value, wrong: Sequence[Expression]) -> bool:
        """Not if it follows from a guess, or is only 0 − 0 = 0 or 1 − 1 = 0."""
        if not wrong:
            return True
        typed = {self._typed[each] for each in wrong}
        are_fractional = all(_is_fractional(each.value) for each in (figure.term, *wrong))
        trivial = {0, 1} if are_fractional else {0}
        return self._guess not in typed and not typed | {own} <= trivial


def _is_fractional(value: Value) -> bool:
    return not isinstance(value, str) and not math.isclose(value, round(value))


def _own_value(figure: Figure, typed: str) -> Value | None:
    if isinstance(figure.value, str):
        return unicodedata.normalize("NFKC", typed)
    return typed_number(figure, typed)


def _closeness(figure: Figure, value: Value, typed: str) -> Mark:
    """With no second try, two decimals are enough, as in 0.05, and three digits, as in 1230."""
    found = mark(NamedValue(figure.name, value), typed)
    if found is Mark.RIGHT or isinstance(value, str) or not (own := typed_number(figure, typed)):
        return found
    has_two_decimals = found is Mark.ROUGH and abs(value) >= 0.01 and abs(own) < 0.1
    return Mark.RIGHT if has_two_decimals or own == float(f"{value:.3g}") else found
