"""The flags that `pukeko info` and `pukeko convert` share: how to read a file."""

import argparse
import glob
import os
from typing import Any, NoReturn

from algorithms.core.messages import Message, PukekoError, _
from algorithms.data.attribute import Kind
from algorithms.data.reading import DateOrder, Layout, Quoting, ReadChoices

_SEPARATORS = {"tab": "\t", "\\t": "\t", "space": " ", "comma": ",", "semicolon": ";", "none": ""}


class CommandParser(argparse.ArgumentParser):
    """Raises a PukekoError where argparse would exit."""

    def __init__(self, command: str, purpose: str) -> None:
        super().__init__(f"pukeko {command}", description=purpose)

    def error(self, message: str) -> NoReturn:
        raise PukekoError(Message("{fault}. See {command} -h.", fault=message, command=self.prog))


class DataFileNames(argparse.Action):
    """Expands `*` and `?`, which Windows' shells leave to the program."""

    def __call__(self, _parser: Any, given: Any, names: Any, _flag: Any = None) -> None:
        setattr(given, self.dest, [file for name in names for file in _matching(name)])


def _matching(name: str) -> list[str]:
    if os.path.lexists(name):
        return [name]
    # There a bracket is part of the name.
    return sorted(glob.glob(name.replace("[", "[[]"))) or [name]  # noqa: PTH207


class ReadingParser(CommandParser):
    def __init__(self, command: str, purpose: str) -> None:
        super().__init__(command, purpose)
        add = self.add_argument_group(
            _("How to read (worked out from the file if not given)")
        ).add_argument
        either = argparse.BooleanOptionalAction
        add("--sheet", metavar="NAME", help=_("the sheet or database table, by name or number"))
        add("--encoding", metavar="NAME", help=_("such as utf-8, gbk or big5"))
        add("--separator", metavar="MARK", help=_("one character, or tab, space or none"))
        add("--quotes", choices=[each.value for each in Quoting], help=_("what quotes enclose"))
        add(
            "--skip", type=int, metavar="N", help=_("rows above the table, not counting empty ones")
        )
        add("--header", action=either, help=_("the first row holds names"))
        add("--decimal", metavar="MARK", help=_("the decimal mark: a point or a comma"))
        add("--dates", choices=[each.value for each in DateOrder], help=_("the order in 01/02/03"))
        add("--layout", choices=[each.value for each in Layout], help=_("a table, or baskets"))
        add("--merge-spellings", action=either, help=_("Sunny and sunny are one label"))
        add("--na-missing", action=either, help=_("NA and null are missing among labels too"))
        add(
            "--type",
            action="append",
            default=[],
            metavar="COLUMN=TYPE",
            help=_("numeric, nominal, string or date; can be given several times"),
        )


def read_choices(given: argparse.Namespace) -> ReadChoices:
    return ReadChoices(
        sheet=given.sheet,
        encoding=given.encoding,
        separator=_SEPARATORS.get(given.separator, given.separator),
        quoting=given.quotes and Quoting(given.quotes),
        skip=given.skip,
        header=given.header,
        decimal=given.decimal,
        date_order=given.dates and DateOrder(given.dates),
        layout=given.layout and Layout(given.layout),
        merge_spellings=given.merge_spellings,
        na_missing=given.na_missing,
        types=tuple(map(_column_type, given.type)),
    )


def _column_type(text: str) -> tuple[str, Kind]:
    name, _equals, word = text.rpartition("=")
    for kind in Kind:
        if name and kind.value == word.lower():
            return name, kind
    raise PukekoError(
        Message("“{text}” is not COLUMN=numeric, nominal, string or date.", text=text)
    )


def reading_tokens(choices: ReadChoices) -> list[str]:
    """The flags that `read_choices` reads back."""
    separators: dict[str | None, str] = {mark: name for name, mark in reversed(_SEPARATORS.items())}
    values = {
        "sheet": choices.sheet,
        "encoding": choices.encoding,
        "separator": separators.get(choices.separator, choices.separator),
        "quotes": choices.quoting and choices.quoting.value,
        "skip": choices.skip,
        "decimal": choices.decimal,
        "dates": choices.date_order and choices.date_order.value,
        "layout": choices.layout and choices.layout.value,
    }
    switches = {
        "header": choices.header,
        "merge-spellings": choices.merge_spellings,
        "na-missing": choices.na_missing,
    }
    types = (f"--type={name}={kind.value}" for name, kind in choices.types)
    return [
        *(f"--{k}={value}" for k, value in values.items() if value is not None),
        *(f"--{'' if on else 'no-'}{k}" for k, on in switches.items() if on is not None),
        *types,
    ]
