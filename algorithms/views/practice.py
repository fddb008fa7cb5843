"""Practice mode: a step with its answers hidden, and the marking of what a student types."""

import hashlib
import json
import math
import re
import unicodedata
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from enum import Enum, auto
from functools import cached_property

from algorithms.core.formats import readable, to_decimals
from algorithms.core.messages import Message, Translatable
from algorithms.data.timestamps import parse_time
from algorithms.views.hierarchy import Tree
from algorithms.views.step import NamedValue, Step
from algorithms.views.table import BLANK

_DECIMAL = r"[+-]?(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d{1,3})?"
_TYPED = re.compile(rf"({_DECIMAL})(?:/({_DECIMAL}))?(%?)")
_QUOTED = re.compile("['\"‘“「](.+)['\"’”」]")
_UNSIGNED = r"(?<![\w.])\d+(?::\d\d)*\.?\d*(?:e[+-]?\d+)?"
# What stands alone after an equals sign.
_RESULT = re.compile(r"[=≈→]\s*([^\s=≈→;；，。]+?)(?=\s*(?:$|[=≈→;；，。]|[.,]\s))")
_CARRIED_ERROR = 1e-3  # the relative error that rounding the earlier figures leaves
_HALF_SECOND = 500
_RESIDUE = 1e-15  # what binary arithmetic leaves of a zero


class Mark(Enum):
    RIGHT = auto()
    ROUGH = auto()  # right as far as it goes, with too few digits
    WRONG = auto()
    UNREADABLE = auto()


@dataclass(frozen=True)
class Feedback:
    mark: Mark
    advice: Message


def mark(figure: NamedValue, typed: str) -> Mark:
    """Numbers may be decimals, fractions or percentages, and times are right to the second."""
    if not isinstance(figure.value, float | int):
        same_time = abs(parse_time(typed.strip()) - parse_time(str(figure.value))) <= _HALF_SECOND
        return Mark.RIGHT if same_time or _label(typed) == _label(str(figure.value)) else Mark.WRONG
    if not math.isfinite(figure.value):
        words = {"?", "nan"} if math.isnan(figure.value) else {"inf", "infinity", "∞"}
        signed = {f"-{word}" for word in words} if figure.value < 0 else words
        return Mark.RIGHT if _normalised(typed) in signed else Mark.WRONG
    in_percent = "%" in str(figure.name)
    marks = [_mark_number(figure.value, parts, in_percent) for parts in _parsings(typed)]
    return min(marks, key=lambda each: each.value, default=Mark.UNREADABLE)


def same_label(label: str, typed: str, synonyms: Iterable[Sequence[str]]) -> bool:
    """Whether it was typed in any language, or each member of a set was."""
    groups = [set(map(_normalised, group)) for group in synonyms]
    left = _label(typed)
    for member in _label(label):
        spellings = {member}.union(*(group for group in groups if member in group))
        if (found := next((each for each in left if each in spellings), None)) is None:
            return False
        left.remove(found)
    return not left


def typed_number(figure: NamedValue, typed: str) -> float | None:
    """What a student typed for a numeric figure, if it is a number."""
    for parts in _parsings(typed):
        if float(parts[2] or 1):
            value = float(parts[1]) / float(parts[2] or 1)
            value /= 100 if parts[3] and "%" not in str(figure.name) else 1
            return value if math.isfinite(value) else None
    return None


def hint(step: Step, known: Collection[int] = ()) -> list[str]:
    """The formulas that lead to the figures, cut short of any figure whose place is not `known`.

    A formula that uses such a figure waits for it, and those after the last figure only conclude.
    """
    lines: list[str] = []
    shown, hidden, waiting = 0, list[NamedValue](), dict(enumerate(step.figures))
    for formula in map(str, step.formulas):
        place, start = result_in(formula, waiting)
        figure = waiting.pop(place, None)
        is_hidden = figure is not None and place not in known
        line = formula[:start] + BLANK if is_hidden else formula
        bare = is_hidden and "=" not in formula[:start].rstrip(" =") and not _has_arithmetic(line)
        numbers = re.findall(_UNSIGNED, line.partition("=")[2] if line.count("=") > 1 else line)
        if not bare and not any(_gives_away(value, x) for value in hidden for x in numbers):
            lines.append(line)
        if figure:
            shown = len(lines)
            hidden += [figure] * is_hidden
    return lines[:shown] or [str(formula) for formula in step.formulas if _is_general(formula)]


class Practice:
    """One student's answers to a working. Steps and figures are counted from 0.

    A step builds on those before it and so tells their answers: all after the open one are locked.
    """

    def __init__(self, steps: Sequence[Step]) -> None:
        self.steps = steps
        self.typed: dict[tuple[int, int], str] = {}
        self.solved: set[int] = set()
        self.revealed: set[int] = set()
        self.wrong: set[int] = set()  # the steps whose last attempt had a mistake

    @property
    def questions(self) -> int:
        return sum(bool(step.figures) for step in self.steps)

    @property
    def open_step(self) -> int:
        """The first question that is neither solved nor revealed, or else the number of steps."""
        return next(filter(self.is_hidden, range(len(self.steps))), len(self.steps))

    @cached_property
    def name(self) -> str:
        """The same whenever the same figures are asked for, in any language and on any machine."""
        values = [[_as_saved(figure) for figure in step.figures] for step in self.steps]
        return hashlib.sha256(json.dumps(values).encode()).hexdigest()[:16]

    def answers(self) -> dict[str, str]:
        """As a workspace keeps them: "3.1" is the first answer of step 3, and "3" how it stands."""
        kept = {f"{step + 1}.{i + 1}": text for (step, i), text in self.typed.items() if text}
        states = {"wrong": self.wrong, "shown": self.revealed, "right": self.solved}
        return kept | {str(step + 1): state for state, steps in states.items() for step in steps}

    def resume(self, answers: Mapping[str, str]) -> None:
        """Restore what `answers` gave. They are marked anew, so a file cannot just claim a tick."""
        for place, step in enumerate(self.steps):
            texts = [answers.get(f"{place + 1}.{i + 1}", "") for i in range(len(step.figures))]
            self.typed |= {(place, i): text for i, text in enumerate(texts) if text}
            if (state := answers.get(str(place + 1))) == "shown":
                self.revealed.add(place)
            elif state == "right" and texts and all(map(_was_right, step.figures, texts)):
                self.solved.add(place)
            elif state and texts:
                self.check(place, texts)

    def is_hidden(self, step: int) -> bool:
        return bool(self.steps[step].figures) and not (step in self.solved or step in self.revealed)

    def reveal(self, steps: Iterable[int]) -> None:
        self.revealed.update(filter(self.is_hidden, steps))
        self.wrong -= self.revealed

    def question(self, step: int) -> Translatable:
        asked = self.steps[step]
        task = Message("Work out: {names}", names=", ".join(str(f.name) for f in asked.figures))
        return asked.question or f"{asked.title} {task}"

    def hint(self, step: int) -> list[str]:
        figures = enumerate(self.steps[step].figures)
        known = [i for i, f in figures if mark(f, self.typed.get((step, i), "")) is Mark.RIGHT]
        return hint(self.steps[step], known)

    def shown(self) -> list[Step]:
        """All that may be seen now: the steps done, then the open one as a question."""
        place = self.open_step
        if place == len(self.steps):
            return list(self.steps)
        done = [_without_notes(step) for step in self.steps[:place]]
        step = self.steps[place]
        asked = Step(
            self.question(place),
            formulas=() if step.given else tuple(self.hint(place)),  # they alone have its numbers
            tables=step.given,
            picture=done[-1].picture if done else None,  # its own shows the answer
        )
        return [*done, asked]

    def worksheet(self) -> list[Step]:
        """`shown` for paper, with a line for each answer in place of its box."""
        steps, place = self.shown(), self.open_step
        if place < len(steps):
            lines = (
                f"{figure.name}: {self.typed.get((place, i)) or BLANK}"
                for i, figure in enumerate(self.steps[place].figures)
            )
            steps[place] = replace(steps[place], formulas=(*steps[place].formulas, *lines))
        return steps

    def check(self, step: int, answers: Sequence[str]) -> list[Feedback]:
        self.typed |= {(step, place): text for place, text in enumerate(answers)}
        figures = self.steps[step].figures
        feedbacks = [self._feedback(step, *pair) for pair in zip(figures, answers, strict=True)]
        self.wrong.discard(step)
        if all(feedback.mark is Mark.RIGHT for feedback in feedbacks):
            self.solved.add(step)
        elif any(feedback.mark is Mark.WRONG for feedback in feedbacks):
            self.wrong.add(step)
        return feedbacks

    def score(self) -> Message:
        right = Message(
            "{right} of {count} steps right", right=len(self.solved), count=self.questions
        )
        if not self.wrong:
            return right
        return Message("{right}; step {number} went wrong", right=right, number=min(self.wrong) + 1)

    def _feedback(self, step: int, figure: NamedValue, typed: str) -> Feedback:
        if not typed.strip():
            return Feedback(Mark.UNREADABLE, Message("Type an answer."))
        given = mark(figure, typed)
        advice = {
            Mark.RIGHT: Message("Right."),
            Mark.ROUGH: Message("Close. Give more digits."),
            Mark.UNREADABLE: Message("Type a number, such as 0.643, 9/14 or 64.3%."),
        }.get(given)
        return Feedback(given, advice or self._diagnose(step, figure, typed))

    def _diagnose(self, step: int, figure: NamedValue, typed: str) -> Message:
        for other in self.steps[step].figures:
            if isinstance(other.value, float) and mark(other, typed) is Mark.RIGHT:
                return Message("Wrong: that is the value of {name}.", name=other.name)
        if isinstance(figure.value, float):
            if mark(replace(figure, value=-figure.value), typed) is Mark.RIGHT:
                return Message("Wrong: check the sign.")
            if mark(replace(figure, value=100 * figure.value), typed) is Mark.RIGHT:
                return Message("Wrong: if that is a percentage, add the % sign.")
        return Message("Wrong. Try again, or take a hint.")


def result_in(formula: str, figures: Mapping[int, NamedValue]) -> tuple[int, int]:
    """The place of the figure that a formula arrives at, or -1, and where that result begins."""
    results = list(_RESULT.finditer(formula))
    for place, figure in figures.items():
        matching = [found for found in results if mark(figure, found[1]) is Mark.RIGHT]
        if matching:
            return place, matching[0].start(1)
    return -1, len(formula)


def _as_saved(figure: NamedValue) -> str:
    """Saved workspaces know a figure by four decimals, however small it is."""
    return figure.value if isinstance(figure.value, str) else to_decimals(figure.value)


def _was_right(figure: NamedValue, typed: str) -> bool:
    if mark(figure, typed) is Mark.RIGHT:
        return True
    is_small = isinstance(figure.value, float) and abs(figure.value) < 1
    return is_small and typed_number(figure, typed) == float(_as_saved(figure))


def _gives_away(figure: NamedValue, number: str) -> bool:
    return Mark.RIGHT in (mark(figure, number), mark(figure, f"-{number}"))


def _has_arithmetic(line: str) -> bool:
    return bool(re.search(r"\d\)* ?[+−×/] ?\(*-?\d", line))


def _is_general(formula: Translatable) -> bool:
    """Whether it is the same for any data."""
    return isinstance(formula, Message) and not formula.arguments and "=" in formula.template


def _without_notes(step: Step) -> Step:
    """A node's notes and details hold figures that later steps ask for."""
    if isinstance(tree := step.picture, Tree) and (tree.notes or tree.details):
        return replace(step, picture=replace(tree, notes=(), details=()))
    return step


def _normalised(typed: str) -> str:
    """Full-width signs, as a Chinese keyboard types them, become the usual ones."""
    text = unicodedata.normalize("NFKC", typed).casefold()
    return "".join(text.split()).translate(str.maketrans("−。、÷⁄", "-.,//"))


def _label(text: str) -> list[str]:
    """A set's members may come in any order. Braces, quotes and a full stop do not count."""
    bare = _normalised(text).rstrip(".")
    if quoted := _QUOTED.fullmatch(bare):
        bare = quoted[1]
    return sorted(bare.strip("{}").split(","))


def _parsings(typed: str) -> Iterator[re.Match[str]]:
    """A comma may be a decimal point, or may part the thousands."""
    text = _normalised(typed)
    spellings = [text.replace(",", "."), re.sub(r"(?<=\d),(?=\d{3}(?!\d))", "", text)]
    return filter(None, map(_TYPED.fullmatch, spellings))


def _mark_number(value: float, parts: re.Match[str], in_percent: bool) -> Mark:
    scale = 0.01 if parts[3] and not in_percent else 1.0
    if parts[2] and not float(parts[2]):
        return Mark.UNREADABLE
    gap = abs(float(parts[1]) / float(parts[2] or 1) * scale - value)
    if gap <= 1e-9 * abs(value) or (not float(parts[1]) and gap < _RESIDUE):
        return Mark.RIGHT
    if not parts[2] and float(parts[1]) * scale == float(readable(value)):
        return Mark.RIGHT  # as the working prints it: 0.02 for 0.01997
    if math.isclose(value, round(value)):
        return Mark.WRONG
    if parts[2]:
        # A fraction of whole numbers carries no rounding.
        slack = _CARRIED_ERROR if "." in parts[0] else 1e-5
        return Mark.RIGHT if gap <= slack * abs(value) else Mark.WRONG
    _sign, digits, exponent = Decimal(parts[1]).as_tuple()
    unit = float(f"1e{exponent}") * scale * (1 + 1e-9)
    # From three digits on, the last may be cut short or carry an earlier rounding.
    if len(digits) >= 3 and int(exponent) < 0 and gap <= max(unit, _CARRIED_ERROR * abs(value)):
        return Mark.RIGHT
    if gap <= unit / 2:
        return Mark.RIGHT if len(digits) >= 2 else Mark.ROUGH if digits[0] else Mark.WRONG
    return Mark.WRONG
