"""Arithmetic as a tree, from which a formula's text, its typesetting and its marking all come.

`number(3) / 4 + 1` builds one. Each node knows its value, and `recomputed` finds what it would be
with a student's own figures, or with a usual slip.
"""

import math
import operator
from collections.abc import Callable, Iterable, Mapping, Sequence
from copy import copy
from enum import Enum, auto
from itertools import islice
from typing import Any, TypeAlias

from algorithms.core.formats import abbreviated, readable
from algorithms.core.messages import N_

MAX_TERMS_SHOWN = 12
_MAX_TERMS_KEPT = 30
_TIE = 1e-3  # closer than this share, rounding could swap two figures

Value: TypeAlias = float | str
Operand: TypeAlias = "Expression | float"
Rework: TypeAlias = Callable[[Any], "Expression | None"]


class Slip(Enum):
    """A usual mistake. Its value tells the student."""

    NATURAL_LOG = N_("You used the natural logarithm. Entropy uses base 2.")
    COMMON_LOG = N_("You used the logarithm to base 10. Entropy uses base 2.")
    UNWEIGHTED = N_("You took a plain mean. Each term must be weighted.")
    REVERSED = N_("You have the confidence the wrong way round. Divide by the left side’s count.")
    SUPPORT = N_("That is the support. Divide by the left side’s count.")
    NO_SMOOTHING = N_("You left out the smoothing.")
    NO_PRIOR = N_("You left out the priors.")
    NOT_SCALED = N_("You did not scale the products to sum to 1.")
    BY_N = N_("You divided by n. A sample’s variance is divided by n − 1.")
    NO_ROOT = N_("You left out the square root.")
    SIMILARITY = N_("That is the similarity. The distance is 1 minus it.")
    NOT_AVERAGED = N_("You did not divide by the number of clusters.")
    PRECISION_RECALL = N_("You swapped precision and recall.")
    SIGN = N_("The sign is wrong.")
    PERCENT = N_("A percentage needs its % sign.")


class Operation(Enum):
    NUMBER = auto()  # written as `text`, if it has one
    RESULT = auto()  # written as its value; its operand, if any, is how that came about
    SUM = auto()
    NEGATIVE = auto()
    PRODUCT = auto()
    FRACTION = auto()  # 9/14
    QUOTIENT = auto()  # 0.25 / 1.58
    SQUARE = auto()
    ROOT = auto()
    LOG2 = auto()
    EXP = auto()
    ABSOLUTE = auto()
    LEAST = auto()
    GREATEST = auto()
    AT_LEAST = auto()  # 1 or 0
    EQUAL = auto()  # 1 or 0
    BEST = auto()  # of labels and scores in turn, the label with the highest score


class Expression:
    """A node. It is never changed once it is part of another."""

    __slots__ = ("operands", "operation", "rework", "slips", "text", "value")

    def __init__(
        self,
        operation: Operation,
        operands: Iterable[Operand] = (),
        value: Value | None = None,
        text: str = "",
    ) -> None:
        self.operation, self.text = operation, text
        self.operands = tuple([x if isinstance(x, Expression) else number(x) for x in operands])
        self.slips: Mapping[Slip, Expression] = {}
        self.rework: tuple[Expression, Rework] | None = None
        self.value: Any = (
            _computed(operation, [x.value for x in self.operands]) if value is None else value
        )

    def __add__(self, other: Operand) -> "Expression":
        return self._extended(Operation.SUM, other)

    def __sub__(self, other: Operand) -> "Expression":
        return self + Expression(Operation.NEGATIVE, (other,))

    def __neg__(self) -> "Expression":
        return Expression(Operation.NEGATIVE, (self,))

    def __mul__(self, other: Operand) -> "Expression":
        return self._extended(Operation.PRODUCT, other)

    def __truediv__(self, other: Operand) -> "Expression":
        return Expression(Operation.QUOTIENT, (self, other))

    def __str__(self) -> str:
        return _text(self)

    def unless(self, slip: Slip, mistaken: Operand) -> "Expression":
        """The same, but a student who makes this slip works out `mistaken` instead."""
        same = copy(self)
        wrong = mistaken if isinstance(mistaken, Expression) else number(mistaken)
        same.slips = {**self.slips, slip: wrong}
        return same

    def depending_on(self, choice: "Expression", rework: Rework) -> "Expression":
        """The same, but a student who made another `choice` works out what `rework` gives for it.

        That is None where their choice makes no difference.
        """
        same = copy(self)
        same.rework = choice, rework
        return same

    def recomputed(
        self, own: Mapping["Expression", Value], slip: Slip | None = None, decimals: int = 0
    ) -> tuple[Value, list["Expression"]]:
        """Its value with `own` in place of those results, and the ones of them that it uses.

        With `decimals`, each other result on the way is rounded, as on paper.
        """
        known: dict[Expression, Value] = {}
        used: list[Expression] = []

        def value_of(node: Expression) -> Value:
            if node not in known:
                known[node] = computed(node)
                if decimals and node.operation is Operation.RESULT and node not in own:
                    known[node] = _rounded(known[node], decimals)
            return known[node]

        def computed(node: Expression) -> Value:
            if node in own:
                used.append(node)
                return own[node]
            if node.rework and node.rework[0] in own:
                choice, rework = node.rework
                if other := rework(own[choice]):
                    used.append(choice)
                    return value_of(other)
            if slip and slip in node.slips:
                return value_of(node.slips[slip])
            if not node.operands:
                return node.value  # type: ignore[no-any-return]
            values = [value_of(each) for each in node.operands]
            if node.operation is Operation.LOG2 and slip in _LOGARITHMS:
                return float(_computed(node.operation, values)) * _LOGARITHMS[slip]
            return _computed(node.operation, values)

        return value_of(self), used

    def usual_slips(self) -> list[Slip]:
        """Those that could change it, directly or through the figures that it comes from."""
        found: set[Slip | None] = set()
        seen, waiting = {self}, [self]
        while waiting:
            node = waiting.pop()
            found.update(node.slips, _LOGARITHMS if node.operation is Operation.LOG2 else ())
            waiting += (each for each in node.operands if each not in seen)
            seen.update(node.operands)
        return [slip for slip in Slip if slip in found]

    def _extended(self, operation: Operation, other: Operand) -> "Expression":
        flat = self.operation is operation and not (self.slips or self.rework)
        return Expression(operation, (*(self.operands if flat else (self,)), other))


def number(value: Value, text: str = "") -> Expression:
    """A number from the data, or a label. `text` is how to write it, if not as usual."""
    return Expression(Operation.NUMBER, (), value if isinstance(value, str) else float(value), text)


def symbol(text: str) -> Expression:
    """For a formula in letters."""
    return number(math.nan, text)


def result(worked: Expression) -> Expression:
    """Written as one number, though it follows a student's figures like any other part."""
    return Expression(Operation.RESULT, (worked,))


def total(terms: Iterable[Operand]) -> Expression:
    return Expression(Operation.SUM, terms)


def summed(terms: Iterable[Operand], whole: float) -> Expression:
    """`total` of any number of terms. Those after the first few are one, which makes up `whole`."""
    first = list(islice(terms, _MAX_TERMS_KEPT + 1))
    kept = total(first[:_MAX_TERMS_KEPT])
    return kept + number(whole - kept.value, "…") if len(first) > _MAX_TERMS_KEPT else kept


def product(factors: Iterable[Operand]) -> Expression:
    return Expression(Operation.PRODUCT, factors)


def fraction(above: Operand, below: Operand) -> Expression:
    return Expression(Operation.FRACTION, (above, below))


def mean(terms: Sequence[Operand]) -> Expression:
    return total(terms) / len(terms)


def square(base: Operand) -> Expression:
    return Expression(Operation.SQUARE, (base,))


def root(radicand: Operand) -> Expression:
    return Expression(Operation.ROOT, (radicand,))


def log2(argument: Operand) -> Expression:
    return Expression(Operation.LOG2, (argument,))


def exp(power: Operand) -> Expression:
    return Expression(Operation.EXP, (power,))


def absolute(argument: Operand) -> Expression:
    return Expression(Operation.ABSOLUTE, (argument,))


def least(terms: Iterable[Operand]) -> Expression:
    return Expression(Operation.LEAST, terms)


def greatest(terms: Iterable[Operand]) -> Expression:
    return Expression(Operation.GREATEST, terms)


def at_least(one: Operand, other: Operand) -> Expression:
    return Expression(Operation.AT_LEAST, (one, other))


def equal(one: Expression, other: Value) -> Expression:
    return Expression(Operation.EQUAL, (one, number(other)))


def best(scores: Iterable[tuple[Value, Expression]]) -> Expression:
    """The label with the highest score; NaN where two share it. Negate them for the lowest."""
    return Expression(Operation.BEST, (x for name, score in scores for x in (number(name), score)))


def is_tie(one: float, other: float) -> bool:
    """Whether a student with a calculator could take either for the larger."""
    return math.isclose(one, other, rel_tol=_TIE, abs_tol=1e-9)


def highest_is_tied(scores: Iterable[float]) -> bool:
    ranked = sorted(score for score in scores if not math.isnan(score))
    return len(ranked) > 1 and is_tie(ranked[-1], ranked[-2])


def _rounded(value: Value, decimals: int) -> Value:
    """Never to fewer than two digits."""
    if isinstance(value, str):
        return value
    return round(value, decimals) if abs(value) >= 10 ** (1 - decimals) else float(f"{value:.2g}")


def _best(*values: Any) -> Value:
    scores = values[1::2]
    highest = max(scores)
    return values[2 * scores.index(highest)] if scores.count(highest) == 1 else math.nan


_LOGARITHMS: dict[Slip | None, float] = {
    Slip.NATURAL_LOG: math.log(2),
    Slip.COMMON_LOG: math.log10(2),
}
_FUNCTIONS: dict[Operation, Callable[..., Any]] = {
    Operation.RESULT: lambda value: value,
    Operation.SUM: lambda *terms: math.fsum(terms),
    Operation.NEGATIVE: operator.neg,
    Operation.PRODUCT: lambda *factors: math.prod(factors, start=1.0),
    Operation.FRACTION: operator.truediv,
    Operation.QUOTIENT: operator.truediv,
    Operation.SQUARE: lambda base: base * base,
    Operation.ROOT: math.sqrt,
    Operation.LOG2: math.log2,
    Operation.EXP: math.exp,
    Operation.ABSOLUTE: abs,
    Operation.LEAST: lambda *terms: min(terms),
    Operation.GREATEST: lambda *terms: max(terms),
    Operation.AT_LEAST: lambda one, other: float(one >= other - 1e-9),
    Operation.EQUAL: lambda one, other: float(one == other),
    Operation.BEST: _best,
}


def _computed(operation: Operation, values: Sequence[Value]) -> Value:
    try:
        return _FUNCTIONS[operation](*values)  # type: ignore[no-any-return]
    except (ArithmeticError, ValueError):
        return math.nan


# How tightly each holds its operands. Those not listed never need brackets.
_BINDING = {
    Operation.AT_LEAST: 0,
    Operation.EQUAL: 0,
    Operation.SUM: 1,
    Operation.NEGATIVE: 1,
    Operation.PRODUCT: 2,
    Operation.QUOTIENT: 2,
    Operation.FRACTION: 3,
    Operation.SQUARE: 4,
}
SUMS, QUOTIENTS, POWERS = 1, 3, 4
FUNCTION_NAMES = {
    Operation.LOG2: "log₂",
    Operation.EXP: "exp",
    Operation.LEAST: "min",
    Operation.GREATEST: "max",
    Operation.BEST: "argmax",
}


def needs_brackets(node: Expression, binding: int) -> bool:
    """Whether it holds together no more tightly than `SUMS`, `QUOTIENTS` or `POWERS` do."""
    if node.operation in (Operation.NUMBER, Operation.RESULT):
        return not node.text and not isinstance(node.value, str) and node.value < 0
    if node.operation in (Operation.SUM, Operation.PRODUCT) and len(node.operands) < 2:
        return any(needs_brackets(only, binding) for only in node.operands)
    return _BINDING.get(node.operation, POWERS + 1) <= binding


def _text(node: Expression, binding: int = -1) -> str:
    if binding >= 0 and needs_brackets(node, binding):
        return f"({_text(node)})"
    operands = node.operands
    match node.operation:
        case Operation.NUMBER | Operation.RESULT:
            return node.text or (
                node.value if isinstance(node.value, str) else readable(node.value)
            )
        case Operation.SUM:
            return _sum_text(operands)
        case Operation.NEGATIVE:
            return f"−{_text(operands[0], SUMS)}"
        case Operation.PRODUCT:
            return " × ".join(_text(each, SUMS) for each in operands) or "1"
        case Operation.FRACTION:
            return f"{_text(operands[0], QUOTIENTS)}/{_text(operands[1], QUOTIENTS)}"
        case Operation.QUOTIENT:
            above = SUMS if operands[0].operation is Operation.PRODUCT else QUOTIENTS
            return f"{_text(operands[0], above)} / {_text(operands[1], QUOTIENTS)}"
        case Operation.SQUARE:
            return f"{_text(operands[0], POWERS)}²"
        case Operation.ROOT:
            return f"√{_text(operands[0], POWERS)}"
        case Operation.ABSOLUTE:
            return f"|{_text(operands[0])}|"
        case Operation.AT_LEAST | Operation.EQUAL:
            sign = "=" if node.operation is Operation.EQUAL else "≥"
            return f"{_text(operands[0])} {sign} {_text(operands[1])}"
    listed = abbreviated(map(_text, operands), MAX_TERMS_SHOWN)
    return f"{FUNCTION_NAMES[node.operation]}({listed})"


def signed_terms(terms: Sequence[Expression]) -> list[tuple[bool, Expression]]:
    """The terms that are written, each with whether it is subtracted. The last may be "…"."""
    signed = [
        (True, term.operands[0]) if term.operation is Operation.NEGATIVE else (False, term)
        for term in terms[: MAX_TERMS_SHOWN + 1]
    ]
    if len(signed) > MAX_TERMS_SHOWN:
        signed[-1] = signed[-1][0], symbol("…")
    return signed


def _sum_text(terms: Sequence[Expression]) -> str:
    written = ""
    for minus, term in signed_terms(terms):
        if written:
            written += f" {'−' if minus else '+'} {_text(term, SUMS)}"
        else:
            written = f"−{_text(term, SUMS)}" if minus else _text(term)
    return written or "0"
