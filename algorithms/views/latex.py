"""A formula or a step of the working in LaTeX, with real fractions."""

import re
from collections.abc import Iterable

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
from algorithms.views.step import Step
from algorithms.views.table import Table

_FUNCTIONS = {
    Operation.LOG2: r"\log_2",
    Operation.EXP: r"\exp",
    Operation.LEAST: r"\min",
    Operation.GREATEST: r"\max",
    Operation.BEST: r"\arg\max",
}
_GREEK_NAMES = (
    "alpha beta gamma delta varepsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau "
    "upsilon varphi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega"
)
_GREEK = zip("αβγδεζηθικλμνξπρστυφχψωΓΔΘΛΞΠΣΥΦΨΩ", _GREEK_NAMES.split(), strict=True)
_RAISED = zip("⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻ᵀᵏ", "0123456789+-Tk", strict=True)
_LOWERED = zip("₀₁₂₃₄₅₆₇₈₉ᵢₖ", "0123456789ik", strict=True)
_SYMBOLS = {
    "…": r"\ldots",
    "−": "-",
    "×": r"\times",
    **{sign: f"\\{name}" for sign, name in _GREEK},
    "≠": r"\neq",
    "≈": r"\approx",
    "≥": r"\geq",
    "≤": r"\leq",
    "→": r"\rightarrow",
    "±": r"\pm",
    "√": r"\surd",
    "∞": r"\infty",
    "∅": r"\emptyset",
    "∧": r"\wedge",
    "′": "{}'",
    # Each on an empty base, since LaTeX refuses two in a row, as in s⁻².
    **{sign: f"{{}}^{{{plain}}}" for sign, plain in _RAISED},
    **{sign: f"{{}}_{{{plain}}}" for sign, plain in _LOWERED},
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

_IN_TEXT = {
    **{sign: f"${name}$" for sign, name in _SYMBOLS.items()},
    **{sign: f"\\{sign}" for sign in "{}$%#&_"},
    "[": "{[}",
    "*": "{*}",  # after a table's \\ these would be its options
    "\n": " ",
}
_TEXT_SIGNS = re.compile("|".join(map(re.escape, _IN_TEXT)))


def step_latex(step: Step) -> str:
    """A step of the working for the body of a LaTeX document that uses amsmath.

    Args:
        step: Its picture is left out.
    """
    parts = [rf"\textbf{{{_escaped(step.title)}}}"]
    for formula in step.formulas:
        parts.append(
            rf"\[ {latex(formula)} \]" if isinstance(formula, Equation) else _escaped(formula)
        )
    for table in (each for each in step.tables if each.columns):
        parts += [_escaped(table.title), _tabular(table)]
    return "\n\n".join(filter(None, parts)) + "\n"


def _tabular(table: Table) -> str:
    def line(texts: Iterable[Translatable], bold: bool = False) -> str:
        cells = map(_escaped, texts)
        return " & ".join(rf"\textbf{{{each}}}" if bold else each for each in cells) + r" \\"

    columns = range(len(table.columns))
    rows = (
        line((table.cell_text(row, column) for column in columns), row in table.marked)
        for row in range(len(table))
    )
    start = rf"\begin{{tabular}}{{l{'r' * (len(columns) - 1)}}}"
    rule = r"\hline"
    return "\n".join([start, rule, line(table.headers), rule, *rows, rule, r"\end{tabular}"])


def _escaped(text: Translatable) -> str:
    return _TEXT_SIGNS.sub(lambda sign: _IN_TEXT[sign[0]], str(text))


def latex(formula: Translatable | Expression) -> str:
    """An equation or an expression is typeset. Any other line, and any name, stays text.

    It goes between dollar signs.
    """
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
