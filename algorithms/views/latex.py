"""A formula of the working in LaTeX, with real fractions. It goes between dollar signs."""

import re

from algorithms.core.messages import Translatable
from algorithms.views.expression import (
    MAX_TERMS_SHOWN,
    POWERS,
    SUMS,
    Expression,
    Operation,
    needs_brackets,
    signed_terms,
    symbol,
)
from algorithms.views.figure import Equation

_FUNCTIONS = {
    Operation.LOG2: r"\log_2",
    Operation.EXP: r"\exp",
    Operation.LEAST: r"\min",
    Operation.GREATEST: r"\max",
    Operation.BEST: r"\arg\max",
}
_SYMBOLS = {
    "…": r"\ldots",
    "²": "^{2}",
    "−": "-",
    "×": r"\times",
    "Σ": r"\Sigma",
    "π": r"\pi",
    "⇒": r"\Rightarrow",
    "x̄": r"\bar{x}",
    "ȳ": r"\bar{y}",
    "ŷ": r"\hat{y}",
    "\\": r"\backslash",
    "^": r"\wedge",
    "~": r"\sim",
    "|": "|",
    "<": "<",
    ">": ">",
    **{sign: f"\\{sign}" for sign in "{}$%#&_"},
}
_PIECES = re.compile(f"({'|'.join(map(re.escape, _SYMBOLS))})")
_NUMBER = re.compile(r"(-?[\d.]+)(?:e([+-]\d+))?")


def latex(formula: Translatable | Expression) -> str:
    """An equation or an expression is typeset. Any other line, and any name, stays text."""
    if isinstance(formula, Equation):
        return " = ".join(map(latex, formula.written_sides()))
    return _typeset(formula) if isinstance(formula, Expression) else _words(str(formula))


def _words(text: str) -> str:
    if found := _NUMBER.fullmatch(text):
        return rf"{found[1]} \times 10^{{{int(found[2])}}}" if found[2] else text
    pieces = filter(None, _PIECES.split(text))
    return " ".join(_SYMBOLS.get(piece) or rf"\text{{{piece}}}" for piece in pieces)


def _typeset(node: Expression, binding: int = -1) -> str:
    if binding >= 0 and needs_brackets(node, binding):
        return rf"\left({_typeset(node)}\right)"
    operands = node.operands
    match node.operation:
        case Operation.NUMBER | Operation.RESULT:
            return _words(str(node))
        case Operation.SUM:
            terms = (
                f"{'-' if minus else '+'} {_typeset(term, SUMS if minus or place else -1)}"
                for place, (minus, term) in enumerate(signed_terms(operands))
            )
            return " ".join(terms).removeprefix("+ ") or "0"
        case Operation.NEGATIVE:
            return f"-{_typeset(operands[0], SUMS)}"
        case Operation.PRODUCT:
            return r" \times ".join(_typeset(each, SUMS) for each in operands) or "1"
        case Operation.FRACTION | Operation.QUOTIENT:
            return rf"\frac{{{_typeset(operands[0])}}}{{{_typeset(operands[1])}}}"
        case Operation.SQUARE:
            return f"{{{_typeset(operands[0], POWERS)}}}^{{2}}"
        case Operation.ROOT:
            return rf"\sqrt{{{_typeset(operands[0])}}}"
        case Operation.ABSOLUTE:
            return rf"\left|{_typeset(operands[0])}\right|"
        case Operation.AT_LEAST | Operation.EQUAL:
            sign = "=" if node.operation is Operation.EQUAL else r"\geq"
            return f"{_typeset(operands[0])} {sign} {_typeset(operands[1])}"
    shown = [*operands[:MAX_TERMS_SHOWN], *[symbol("…")] * (len(operands) > MAX_TERMS_SHOWN)]
    return rf"{_FUNCTIONS[node.operation]}\left({', '.join(map(_typeset, shown))}\right)"
