"""The declarations above `@data`."""

import math
import re
from collections import Counter
from dataclasses import dataclass, replace

from algorithms.core.messages import Message
from algorithms.data import limits
from algorithms.data.arff.dates import date_pattern
from algorithms.data.arff.tokens import unquoted, words
from algorithms.data.attribute import Attribute, Kind
from algorithms.data.reading import LineFault

# ARFF has no words for these roles, so a comment above the attribute gives each.
IDENTIFIER = "% Pukeko: identifier"
FREE_TEXT = "% Pukeko: free text"
MULTIPLE_RESPONSE = "% Pukeko: multiple response"
DEFAULT_CLASS = "% Pukeko: default class"

_LINE = re.compile(r"[^\n]+")
_KINDS = {kind.value: kind for kind in Kind} | {"real": Kind.NUMERIC, "integer": Kind.NUMERIC}


@dataclass(frozen=True)
class Header:
    relation: str
    attributes: tuple[Attribute, ...]
    end: int  # where the rows start in the text
    default_class: str = ""


def read_header(text: str) -> Header:
    relation, number, counted_to = "data", 1, 0
    attributes: dict[str, Attribute] = {}
    comments, default_class = set[str](), ""
    for line in _LINE.finditer(text):
        number += text.count("\n", counted_to, line.start())
        counted_to = line.start()
        if not (tokens := words(line[0])):
            comments.add(line[0].strip())
            continue
        keyword = tokens[0].lower()
        if keyword == "@relation":
            relation = " ".join(unquoted(tokens[1:]))
        elif keyword == "@attribute":
            attribute = _attribute(tokens[1:], number)
            if comments:
                attribute = replace(
                    attribute,
                    identifier=IDENTIFIER in comments,
                    free_text=FREE_TEXT in comments,
                    multiple_response=MULTIPLE_RESPONSE in comments,
                )
                default_class = attribute.name if DEFAULT_CLASS in comments else default_class
                comments.clear()
            if attributes.setdefault(attribute.name, attribute) is not attribute:
                fault = Message("Attribute {name} is declared twice.", name=attribute.name)
                raise LineFault(number, fault)
            limits.check_width(len(attributes), limits.MAX_SPARSE_COLUMNS)
        elif keyword == "@data" and attributes:
            end = line.start() + line[0].index(tokens[0]) + len(keyword)
            return Header(relation, tuple(attributes.values()), end, default_class)
        elif keyword == "@data":
            raise LineFault(number, Message("No @attribute line comes before @data."))
        else:
            fault = Message(
                "“{text}” stands where @attribute or @data should.", text=tokens[0][:60]
            )
            raise LineFault(number, fault)
    raise LineFault(number, Message("The file ends before its @data line."))


def weight_of(token: str, line: int) -> float:
    try:
        if 0 <= (weight := float(token)) < math.inf:
            return weight
    except ValueError:
        pass
    raise LineFault(line, Message("The weight “{text}” is not a number from 0 up.", text=token))


def _attribute(tokens: list[str], line: int) -> Attribute:
    if len(tokens) < 2 or tokens[0] in "{}":
        raise LineFault(line, Message("An @attribute line needs a name and a type."))
    [name], word, rest = unquoted(tokens[:1]), tokens[1], tokens[2:]
    weight = 1.0
    if len(rest) >= 3 and (rest[-3], rest[-1]) == ("{", "}") and _may_weigh(word):
        weight, rest = weight_of(rest[-2], line), rest[:-3]
    if word == "{":
        return Attribute(name, Kind.NOMINAL, _labels(name, rest, line), weight=weight)
    kind = _kind(name, word, line)
    pattern = " ".join(unquoted(rest)) if kind is Kind.DATE else ""
    if kind is Kind.DATE and date_pattern(pattern) is None:
        fault = Message(
            "Pukeko cannot read the date pattern “{text}” of {name}.", text=pattern, name=name
        )
        raise LineFault(line, fault)
    return Attribute(name, kind, date_format=pattern, weight=weight)


def _may_weigh(word: str) -> bool:
    return word == "{" or word.lower() in _KINDS


def _kind(name: str, word: str, line: int) -> Kind:
    if word.lower() == "relational":
        fault = Message(
            "Attribute {name} is relational: each cell holds a table, which Pukeko cannot read.",
            name=name,
        )
        raise LineFault(line, fault)
    kind = _KINDS.get(word.lower().partition("[")[0])
    if kind is None or kind is Kind.NOMINAL:
        fault = Message(
            "Attribute {name} has the type “{text}”. Use numeric, string, date or labels in "
            "braces, and put a name with spaces in quotes.",
            name=name,
            text=word,
        )
        raise LineFault(line, fault)
    return kind


def _labels(name: str, tokens: list[str], line: int) -> tuple[str, ...]:
    if "}" not in tokens or "{" in tokens[: tokens.index("}")]:
        fault = Message("The labels of {name} need one pair of braces, on one line.", name=name)
        raise LineFault(line, fault)
    limits.check_labels(name, tokens.index("}"))
    labels = unquoted(tokens[: tokens.index("}")])
    if len(set(labels)) < len(labels):
        label = Counter(labels).most_common(1)[0][0]
        fault = Message("Attribute {name} lists the label “{text}” twice.", name=name, text=label)
        raise LineFault(line, fault)
    return tuple(labels)
