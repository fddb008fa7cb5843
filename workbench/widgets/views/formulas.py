"""The working's formulas, typeset. matplotlib's mathtext would not break a long one into lines."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QPainter, QPainterPath, QPen

from algorithms.core.messages import Translatable
from algorithms.views.expression import (
    FUNCTION_NAMES,
    MAX_TERMS_SHOWN,
    POWERS,
    QUOTIENTS,
    SUMS,
    Expression,
    Operation,
    needs_brackets,
    signed_terms,
)
from algorithms.views.figure import Equation
from workbench.widgets.views.boxes import Box, BoxWidget, Lettering, beside, flowed, placed, stacked

_AXIS = 0.32  # the height of a minus sign and of a fraction's bar, as a share of the type's size
_MOST_SHRUNK = 0.58  # a part that would have to be smaller is broken into lines instead
_DIVISIONS = (Operation.FRACTION, Operation.QUOTIENT)


class FormulasWidget(BoxWidget):
    def __init__(self) -> None:
        super().__init__()
        self._formulas: tuple[Translatable, ...] = ()
        self.hide()

    def show_formulas(self, formulas: Iterable[Translatable]) -> None:
        self._formulas = tuple(formulas)
        self.setAccessibleName(self.text())
        self.setVisible(bool(self._formulas))
        self.refresh()

    def text(self) -> str:
        return "\n".join(map(str, self._formulas))

    def box(self, lettering: Lettering, width: float) -> Box:
        margin = lettering.size
        lines = formulas_box(self._formulas, lettering.times(1.1), max(width - margin, 1))
        return placed([(lines, margin, 0)])


def formulas_box(formulas: Iterable[Translatable], lettering: Lettering, width: float) -> Box:
    indent = min(1.2 * lettering.size, width / 4)
    lines = (
        flowed(_line(each, lettering, width - indent), width, 0.25 * lettering.size, indent=indent)
        for each in formulas
    )
    return stacked(lines, 0.55 * lettering.size)


def _line(formula: Translatable, lettering: Lettering, width: float) -> Iterator[Box]:
    """The parts between which a line may break."""
    if not isinstance(formula, Equation):
        yield from lettering.words(formula)
        return
    sides = formula.written_sides()
    for place, side in enumerate(sides):
        own = lettering
        if place == len(sides) - 1:
            own = replace(lettering, bold=True, colour=lettering.theme.accent)
        if isinstance(side, Expression):
            parts = _parts(side, own, width - 1.5 * own.size)
        else:
            parts = own.words(side)
        yield from _after(lettering.text(" = "), parts) if place else parts


def _after(sign: Box, parts: list[Box]) -> list[Box]:
    return [beside([sign, *parts[:1]]), *parts[1:]]


def _parts(node: Expression, lettering: Lettering, width: float, binding: int = -1) -> list[Box]:
    """Whole if it fits the width, or nearly; otherwise in the parts of its form in one line."""
    whole = _typeset(node, lettering, binding)
    is_chain = node.operation in (Operation.SUM, Operation.PRODUCT) and len(node.operands) > 1
    if whole.width <= (width / 2 if is_chain and binding < 0 else width / _MOST_SHRUNK):
        return [whole.fitted(width)]
    if binding >= 0 and needs_brackets(node, binding):
        *first, last = _after(lettering.text("("), _parts(node, lettering, width))
        return [*first, beside([last, lettering.text(")")])]
    if not (operands := _signed_operands(node)):
        return lettering.words(str(node))
    return [
        part
        for sign, operand, tightness in operands
        for part in _after(lettering.text(sign), _parts(operand, lettering, width, tightness))
    ]


def _signed_operands(node: Expression) -> list[tuple[str, Expression, int]]:
    """Each operand with the sign before it, and how tightly that sign binds."""
    operands = node.operands
    match node.operation:
        case Operation.SUM:
            return [
                (
                    f" {'−' if minus else '+'} " if i else "−" * minus,
                    term,
                    SUMS if minus or i else -1,
                )
                for i, (minus, term) in enumerate(signed_terms(operands))
            ]
        case Operation.PRODUCT:
            return [(" × " if i else "", each, SUMS) for i, each in enumerate(operands)]
        case Operation.NEGATIVE:
            return [("−", operands[0], SUMS)]
        case Operation.FRACTION | Operation.QUOTIENT:
            return [("", operands[0], QUOTIENTS), (" / ", operands[1], QUOTIENTS)]
        case Operation.ROOT:
            return [("√", operands[0], POWERS)]
    return []


def _typeset(node: Expression, lettering: Lettering, binding: int = -1) -> Box:
    operands, operation = node.operands, node.operation
    if binding >= 0 and needs_brackets(node, binding):
        return _bracketed(_typeset(node, lettering), lettering)
    if operation in _DIVISIONS:
        smaller = lettering.times(0.92)
        # Three bars above one another would not say which divides what.
        above, below = (
            smaller.text(str(each)) if each.operation in _DIVISIONS else _typeset(each, smaller)
            for each in operands
        )
        return _fraction(above, below, lettering)
    if operation is Operation.ROOT:
        return _root(_typeset(operands[0], lettering), lettering)
    if operation is Operation.SQUARE:
        base, power = _typeset(operands[0], lettering, POWERS), lettering.times(0.68).text("2")
        return placed([(base, 0, 0), (power, base.width, 0.78 * power.above - base.above)])
    if operation in FUNCTION_NAMES and len(operands) <= MAX_TERMS_SHOWN:
        listed = [x for each in operands for x in (lettering.text(", "), _typeset(each, lettering))]
        inner = beside(listed[1:])
        bare = len(operands) == 1 and operands[0].operation in _DIVISIONS
        name = lettering.text(FUNCTION_NAMES[operation])
        return beside([name, inner if bare else _bracketed(inner, lettering)])
    if signed := _signed_operands(node):
        return beside(
            box
            for sign, operand, tightness in signed
            for box in (lettering.text(sign), _typeset(operand, lettering, tightness))
        )
    return lettering.text(str(node))


def _fraction(above: Box, below: Box, lettering: Lettering) -> Box:
    size = lettering.size
    width, level, gap = max(above.width, below.width) + 0.4 * size, -_AXIS * size, 0.07 * size
    bar = QPainterPath(QPointF(0.1 * size, level))
    bar.lineTo(width - 0.1 * size, level)
    return placed(
        [
            (_stroked(bar, width, lettering), 0, 0),
            (above, (width - above.width) / 2, level - gap - above.below),
            (below, (width - below.width) / 2, level + gap + below.above),
        ]
    )


def _root(radicand: Box, lettering: Lettering) -> Box:
    size = lettering.size
    top, bottom, start = -radicand.above - 0.08 * size, radicand.below, 0.7 * size
    sign = QPainterPath(QPointF(0.05 * size, bottom - 0.45 * size))
    sign.lineTo(0.18 * size, bottom - 0.53 * size)
    sign.lineTo(0.36 * size, bottom - 0.05 * size)
    sign.lineTo(0.62 * size, top)
    sign.lineTo(width := start + radicand.width + 0.08 * size, top)
    drawn = replace(_stroked(sign, width + 0.05 * size, lettering), above=0.1 * size - top)
    return placed([(drawn, 0, 0), (radicand, start, 0)])


def _bracketed(inner: Box, lettering: Lettering) -> Box:
    size = lettering.size
    if inner.height < 1.6 * size:
        return beside([lettering.text("("), inner, lettering.text(")")])

    def bracket(ends: float, middle: float) -> Box:
        curve = QPainterPath(QPointF(ends * size, -inner.above))
        curve.quadTo(middle * size, (inner.below - inner.above) / 2, ends * size, inner.below)
        return _stroked(curve, 0.45 * size, lettering)

    return beside([bracket(0.4, -0.15), inner, bracket(0.05, 0.6)])


def _stroked(path: QPainterPath, width: float, lettering: Lettering) -> Box:
    def draw(painter: QPainter) -> None:
        pen = QPen(lettering.ink, max(1.0, lettering.size / 17))
        pen.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
        painter.strokePath(path, pen)

    return Box(width, 0, 0, draw)
