"""Arithmetic expressions: parsing one, and its value for every row. Nothing is run as Python.

True is 1, false is 0 and unknown is NaN.
"""

import math
import re
import unicodedata
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Any, TypeAlias

import numpy as np

from algorithms.core.arrays import Floats
from algorithms.core.messages import Message, PukekoError
from algorithms.data.attribute import Attribute
from algorithms.data.dataset import Dataset
from algorithms.filters.cells import cell_values

Numbers: TypeAlias = Floats | float

FUNCTIONS: dict[str, Callable[[Any], Any]] = {
    **{name: getattr(np, name) for name in ("abs", "sqrt", "cbrt", "exp", "expm1", "floor")},
    **{name: getattr(np, name) for name in ("log", "log2", "log10", "log1p", "ceil", "rint")},
    **{name: getattr(np, name) for name in ("sin", "cos", "tan", "sinh", "cosh", "tanh")},
    "asin": np.arcsin,
    "acos": np.arccos,
    "atan": np.arctan,
    "ln": np.log,
    "signum": np.sign,
    "round": lambda values: np.copysign(np.floor(np.abs(values) + 0.5), values),
}
_COMPARISONS: dict[str, Callable[[Any, Any], Any]] = {
    "<": np.less,
    "<=": np.less_equal,
    ">": np.greater,
    ">=": np.greater_equal,
    "=": np.equal,
    "!=": np.not_equal,
}
_POSITION = re.compile(r"(a|att)([1-9]\d{0,8})", re.IGNORECASE)
_CONSTANTS = {"true": 1.0, "false": 0.0, "pi": math.pi}


MAX_LENGTH = 10_000

MAX_DEPTH = 50

_TOKEN = re.compile(
    r"""\s*+(?:
        (?P<NUMBER>(?:\d++\.?\d*+|\.\d++)(?:[eE][-+]?\d++)?)
      | (?P<NAME>[^\W\d]\w*+)
      | \[(?P<COLUMN>(?:[^\]]|\]\])*+)\]
      | (?P<TEXT>'[^']*+'|"[^"]*+"|[‘“][^’”]*+[’”])
      | (?P<SIGN>\*\*|[<>!=]=|<>|&&|\|\||\S)
    )""",
    re.VERBOSE,
)

_SPELLINGS = {
    "**": "^",
    "×": "*",
    "÷": "/",
    "−": "-",
    "≤": "<=",
    "≥": ">=",
    "≠": "!=",
    "<>": "!=",
    "==": "=",
    "is": "=",
    "&": "and",
    "&&": "and",
    "|": "or",
    "||": "or",
    "!": "not",
}

_WORDS = ("and", "or", "not", "is")

_PRECEDENCE = {
    "or": 1,
    "and": 2,
    "+": 5,
    "-": 5,
    "*": 6,
    "/": 6,
    "%": 6,
    "^": 8,
    **dict.fromkeys(("<", "<=", ">", ">=", "=", "!="), 4),
}

_PREFIX_PRECEDENCE = {"not": 3, "-": 7, "+": 7}


def _unknown_with(result: Any, *operands: Any) -> Any:
    for operand in operands:
        result = np.where(np.isnan(operand), np.nan, result)
    return result


def _truth(values: Any) -> Any:
    return np.abs(np.sign(values))


def _power(base: Any, exponent: Any) -> Any:
    return _unknown_with(np.power(base, exponent), base, exponent)


# By name and number of arguments.
_OPERATIONS: dict[tuple[str, int], Callable[..., Any]] = {
    **{(name, 1): function for name, function in FUNCTIONS.items()},
    ("+", 1): np.positive,
    ("-", 1): np.negative,
    ("not", 1): lambda values: 1 - _truth(values),
    ("+", 2): np.add,
    ("-", 2): np.subtract,
    ("*", 2): np.multiply,
    ("/", 2): np.divide,
    ("%", 2): np.mod,
    ("^", 2): _power,
    ("pow", 2): _power,
    ("min", 2): np.minimum,
    ("max", 2): np.maximum,
    ("and", 2): lambda a, b: np.where((a == 0) | (b == 0), 0.0, _truth(a) * _truth(b)),
    ("or", 2): lambda a, b: np.where((_truth(a) == 1) | (_truth(b) == 1), 1.0, a + b),
    ("ifelse", 3): lambda test, yes, no: _unknown_with(np.where(test != 0, yes, no), test),
}


class TokenKind(Enum):
    NUMBER = auto()
    NAME = auto()
    COLUMN = auto()  # a name in square brackets
    TEXT = auto()
    SIGN = auto()
    CALL = auto()
    END = auto()


@dataclass(frozen=True)
class Token:
    kind: TokenKind
    text: str
    place: int = 0
    arguments: int = 0  # of a sign or a call


def postfix(expression: str) -> list[Token]:
    """Each operator after its operands: `a + b * 2` is a, b, 2, *, +."""
    if len(expression) > MAX_LENGTH:
        raise PukekoError(
            Message("An expression can have {limit} characters at most.", limit=MAX_LENGTH)
        )
    parser = _Parser(_tokens(expression))
    parser.read(0, 0)
    parser.expect("")
    return parser.steps


@dataclass(frozen=True)
class _ColumnValue:
    attribute: Attribute
    values: Floats


_Value: TypeAlias = _ColumnValue | Numbers | str


@dataclass(frozen=True)
class Calculator:
    """Evaluates expressions on the columns of a table."""

    data: Dataset
    variables: Mapping[str, Numbers] = field(default_factory=dict)  # these hide attributes
    unknown_is_false: bool = False  # in a comparison, as when Weka chooses rows

    def values(self, expression: str) -> Floats:
        """Where there is no finite answer, such as the logarithm of 0, the value is missing."""
        stack: list[_Value] = []
        with np.errstate(all="ignore"):
            for token in postfix(expression):
                if token.arguments:
                    stack[-token.arguments :] = [self._result(token, stack[-token.arguments :])]
                else:
                    stack.append(self._operand(token))
        result = np.broadcast_to(_numbers(stack[0]), len(self.data))
        return np.where(np.isfinite(result), result + 0.0, np.nan)

    def names_in(self, expression: str) -> frozenset[str]:
        """The attributes that it reads."""
        operands = (self._operand(token) for token in postfix(expression) if not token.arguments)
        return frozenset(each.attribute.name for each in operands if isinstance(each, _ColumnValue))

    def _operand(self, token: Token) -> _Value:
        if token.kind is TokenKind.NUMBER:
            return float(token.text)
        if token.kind is TokenKind.TEXT:
            return token.text
        if token.kind is TokenKind.NAME:
            if token.text in self.variables:
                return self.variables[token.text]
            if token.text.lower() in _CONSTANTS and token.text not in self.data.names:
                return _CONSTANTS[token.text.lower()]
        column = self._column(token)
        return _ColumnValue(self.data.attributes[column], self.data.columns[column])

    def _column(self, token: Token) -> int:
        name, data = token.text, self.data
        match = _POSITION.fullmatch(name) if token.kind is TokenKind.NAME else None
        numbered = int(match[2]) - 1 if match and int(match[2]) <= len(data.names) else None
        if name in data.names:
            if numbered not in (None, data.index_of(name)):
                raise PukekoError(
                    Message(
                        "{name} is both a name and a position here. Write [{name}] or [{other}].",
                        name=name,
                        other=data.names[numbered or 0],
                    )
                )
            return data.index_of(name)
        if numbered is not None:
            return numbered
        if name == "CLASS":
            return data.index_of(data.class_attribute.name)
        raise PukekoError(
            Message(
                "The data has no attribute {name}. Put a name with spaces or signs in square "
                "brackets, and a label in quotes.",
                name=name,
            )
        )

    def _result(self, token: Token, operands: list[_Value]) -> Any:
        name = token.text
        if name in _COMPARISONS:
            left, right = _comparable(name, *operands)
            result = np.asarray(_COMPARISONS[name](left, right), dtype=np.float64)
            result = _unknown_with(result, left, right)
            return np.nan_to_num(result) if self.unknown_is_false else result
        if (name, len(operands)) == ("ismissing", 1):
            cells = (
                operands[0].values
                if isinstance(operands[0], _ColumnValue)
                else _numbers(operands[0])
            )
            return np.asarray(np.isnan(cells), dtype=np.float64)
        if operation := _OPERATIONS.get((name, len(operands))):
            return operation(*map(_numbers, operands))
        if counts := [count for known, count in (*_OPERATIONS, ("ismissing", 1)) if known == name]:
            fault = Message(
                "The number of values for {name} is {count}.", name=name, count=counts[0]
            )
        else:
            fault = Message("There is no function {name}.", name=name)
        raise PukekoError(fault)


def _numbers(value: _Value) -> Numbers:
    if isinstance(value, str):
        raise PukekoError(
            Message("The text “{text}” can only be compared with an attribute.", text=value)
        )
    if not isinstance(value, _ColumnValue):
        return value
    if not value.attribute.is_numeric:
        raise PukekoError(
            Message(
                "{name} is not numeric. Compare it with a label, as in [{name}] = '{label}'.",
                name=value.attribute.name,
                label=next(iter(value.attribute.labels), "")[:40],
            )
        )
    return value.values


def _comparable(sign: str, left: _Value, right: _Value) -> tuple[Numbers, Numbers]:
    """A text becomes the label or the date that it names; two nominal columns share a numbering."""
    if isinstance(left, str) and isinstance(right, _ColumnValue):
        return _comparable(sign, right, left)[::-1]
    if not isinstance(left, _ColumnValue) or (
        sign not in ("=", "!=") and not left.attribute.is_numeric
    ):
        return _numbers(left), _numbers(right)
    if isinstance(right, str):
        extended, [value] = cell_values(left.attribute, [right])
        if left.attribute.is_nominal and extended != left.attribute:
            raise PukekoError(
                Message("{name} has no label “{label}”.", name=extended.name, label=right)
            )
        return left.values, float(value)
    if isinstance(right, _ColumnValue) and not (
        left.attribute.is_numeric or right.attribute.is_numeric
    ):
        codes = np.append(cell_values(left.attribute, right.attribute.labels)[1], np.nan)
        return left.values, codes[np.fmax(right.values, -1).astype(np.intp)]
    return _numbers(left), _numbers(right)


def _tokens(expression: str) -> list[Token]:
    tokens = []
    for match in _TOKEN.finditer(expression.rstrip()):
        name = str(match.lastgroup)
        kind, text = TokenKind[name], match[name]
        if kind is TokenKind.TEXT:
            text = text[1:-1]
        elif kind is TokenKind.COLUMN:
            text = text.replace("]]", "]")
        elif kind is TokenKind.SIGN or text.lower() in _WORDS:
            # A Chinese keyboard types full-width brackets and commas.
            plain = unicodedata.normalize("NFKC", text).lower()
            kind, text = TokenKind.SIGN, _SPELLINGS.get(plain, plain)
        tokens.append(Token(kind, text, match.start(name) + 1))
    return [*tokens, Token(TokenKind.END, "")]


class _Parser:
    """By precedence climbing."""

    def __init__(self, tokens: list[Token]) -> None:
        self._pending = tokens[::-1]
        self.steps: list[Token] = []

    def read(self, precedence: int, depth: int) -> None:
        """Read an operand, and every operator after it that binds tighter than `precedence`."""
        if depth > MAX_DEPTH:
            raise PukekoError(
                Message("An expression can be nested {limit} deep at most.", limit=MAX_DEPTH)
            )
        self._operand(depth + 1)
        while _PRECEDENCE.get(sign := self._sign(), 0) > precedence:
            self._pending.pop()
            # Powers group from the right.
            self.read(_PRECEDENCE[sign] - (sign == "^"), depth + 1)
            self.steps.append(Token(TokenKind.SIGN, sign, arguments=2))

    def expect(self, sign: str) -> None:
        """The empty sign is the end."""
        token = self._pending.pop()
        if token.text != sign or token.kind not in (TokenKind.SIGN, TokenKind.END):
            raise _unexpected(token)

    def _sign(self) -> str:
        token = self._pending[-1]
        return token.text if token.kind is TokenKind.SIGN else ""

    def _operand(self, depth: int) -> None:
        sign, token = self._sign(), self._pending.pop()
        if sign in _PREFIX_PRECEDENCE:
            self.read(_PREFIX_PRECEDENCE[sign], depth)
            self.steps.append(Token(TokenKind.SIGN, sign, arguments=1))
        elif sign == "(":
            self.read(0, depth)
            self.expect(")")
        elif token.kind in (TokenKind.SIGN, TokenKind.END):
            raise _unexpected(token)
        elif token.kind is TokenKind.NAME and self._sign() == "(":
            arguments = 0
            while not arguments or self._sign() == ",":
                self._pending.pop()
                self.read(0, depth)
                arguments += 1
            self.expect(")")
            self.steps.append(Token(TokenKind.CALL, token.text.lower(), arguments=arguments))
        else:
            self.steps.append(token)


def _unexpected(token: Token) -> PukekoError:
    if token.kind is TokenKind.END:
        return PukekoError(Message("The expression ends too soon: a value or a “)” is missing."))
    return PukekoError(
        Message(
            "The expression has an unexpected “{text}” at character {place}.",
            text=token.text,
            place=token.place,
        )
    )
