"""A column of text as numbers, dates or labels, with the labels that may be one word."""

import math
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import compress

import numpy as np

from algorithms.core.arrays import Flags, Floats
from algorithms.core.messages import Message, Translatable
from algorithms.data.attribute import Kind
from algorithms.data.columns import Texts, plain_numbers
from algorithms.data.reading import DateOrder, ReadChoices, Remarks, excerpt
from algorithms.data.tables import cells
from algorithms.data.tables.cells import (
    are_codes,
    date_of_number,
    is_code,
    is_date,
    is_month,
    is_number,
    iso_dates,
    leaves_order_open,
    parse_dates,
    parse_number,
)
from algorithms.data.tables.units import usual_units
from algorithms.data.timestamps import is_time, parse_time

_DIGIT = re.compile(r"\d|inf", re.IGNORECASE)
_PROBED = 300
_FEW_UNPARSED = 0.05


@dataclass(frozen=True)
class ParsedColumn:
    """A column's distinct texts, read in one way."""

    values: Floats  # NaN for a gap, or for a text that does not fit
    fitting: int  # rows
    unit: str = ""


@dataclass
class TextColumn:
    name: str
    column: Texts
    chosen: Kind | None = None
    orders: tuple[DateOrder, ...] = ()  # to try, however badly they fit
    texts: list[str] = field(init=False)

    def __post_init__(self) -> None:
        self.texts = list(map(cells.tidy, self.column.distinct))

    @cached_property
    def counts(self) -> np.ndarray:
        return np.bincount(self.column.codes, minlength=len(self.texts))

    @cached_property
    def present(self) -> Flags:
        return ~np.fromiter(map(cells.is_gap, self.texts), bool, len(self.texts))

    @cached_property
    def numbers(self) -> dict[str, ParsedColumn]:
        """By decimal mark."""
        if self.chosen is Kind.NUMERIC and self.times:
            return dict.fromkeys(".,", self.times)
        if self.chosen not in (None, Kind.NUMERIC) or not self._promising(is_number):
            return {}
        known = list(compress(self.texts, self.present))
        joined = "".join(known)
        if "," in joined and not self.chosen and cells.MULTIPLE_CHOICE.search(self.name):
            return {}
        plain = plain_numbers(known)
        if plain is None:
            marks = ".," if "," in joined or "." in joined else "."
            tried = {mark: self._numbers(known, mark) for mark in marks}
            return {",": tried["."]} | tried
        attempt = self._attempt(plain)
        # Points that might separate thousands, as in 1.250, always have three digits after them.
        if "." not in joined:
            return {".": attempt, ",": attempt}
        if all(text[-4:-3] == "." for text in known if "." in text):
            return {".": attempt, ",": self._numbers(known, ",")}
        return {".": attempt}

    @cached_property
    def times(self) -> ParsedColumn | None:
        """The times of day, if most rows hold one."""
        if not self._promising(is_time):
            return None
        attempt = self._attempt(np.array([*map(parse_time, compress(self.texts, self.present))]))
        return attempt if 2 * attempt.fitting > self.counts[self.present].sum() else None

    @cached_property
    def dates(self) -> dict[DateOrder, ParsedColumn]:
        if self.chosen not in (None, Kind.DATE):
            return {}
        if not self._promising(lambda text: is_month(text) or is_date(text)):
            return {}
        if self.times:
            return dict.fromkeys(DateOrder, self.times)
        known = list(compress(self.texts, self.present))
        if (iso := iso_dates(known)) is not None:
            return dict.fromkeys(DateOrder, self._attempt(iso))
        if not any(map(leaves_order_open, known)):
            return dict.fromkeys(DateOrder, self._dates(known, DateOrder.YEAR_FIRST))
        probed = known[:: max(1, len(known) // _PROBED)]
        fits = {order: np.isfinite(parse_dates(probed, order)).sum() for order in DateOrder}
        likely = [order for order in DateOrder if fits[order] == max(fits.values())]
        return {order: self._dates(known, order) for order in (*likely, *self.orders)}

    @cached_property
    def kind(self) -> Kind:
        if self.chosen:
            return self.chosen
        if not self.present.any():
            empty = all(
                text in cells.MISSING or text.lower() in cells.NO_VALUE for text in self.texts
            )
            return Kind.NUMERIC if empty else Kind.NOMINAL
        if self._mostly(list(self.numbers.values())):
            return Kind.NOMINAL if self.codes.any() else Kind.NUMERIC
        return Kind.DATE if self._mostly(list(self.dates.values())) else Kind.NOMINAL

    @cached_property
    def codes(self) -> Flags:
        """The texts that only look like numbers."""
        if are_codes(list(compress(self.texts, self.present))):
            return self.present
        return np.fromiter(map(is_code, self.texts), bool, len(self.texts))

    @property
    def holds_answers(self) -> bool:
        """Respondents type "about 2000", which is no slip: the check of the data reads it."""
        return not cells.NO_ANSWER.isdisjoint(self.texts)

    def unparsed(self, attempt: ParsedColumn) -> Flags:
        return self.present & np.isnan(attempt.values)

    def _mostly(self, attempts: Sequence[ParsedColumn]) -> bool:
        """All fit but a few slips, or but a word or two among many different values."""
        if not attempts:
            return False
        best = max(attempts, key=lambda attempt: attempt.fitting)
        unparsed = self.unparsed(best)
        rows, words = int(self.counts[unparsed].sum()), int(unparsed.sum())
        values = int(self.present.sum()) - words
        if rows == 0 or best.fitting <= rows:
            return rows == 0
        if self.holds_answers:
            return False
        # Beside a few codes, as in 0, 1, 2, 3+, a word that recurs is one more label.
        if values <= 10:
            return rows == 1
        return rows <= max(1, _FEW_UNPARSED * best.fitting) or words <= 2

    def _promising(self, fits: Callable[[str], bool]) -> bool:
        """Spare a long column of labels the attempt."""
        if self.chosen:
            return True
        probed = self.texts[:: max(1, len(self.texts) // _PROBED)]
        hits = sum(fits(text) for text in probed if _DIGIT.search(text))
        return hits > (len(probed) // 4 if len(self.texts) > _PROBED else 0)

    def _numbers(self, known: list[str], mark: str) -> ParsedColumn:
        pairs = [parse_number(text, mark) for text in known]
        units = Counter(unit for _, unit in pairs if unit)
        # A few shares among plain numbers are the cells that do not fit.
        if units["%"] < sum(not unit and abs(value) > 0 for value, unit in pairs):
            del units["%"]
        if max(units, key=units.__getitem__, default="") == "%":
            allowed = ["%"]  # A bare 45 beside 30% could be either 45% or 4500%.
        else:
            allowed = [*usual_units(self.name, [x for x in pairs if x[1] != "%"]), ""]
        values = [value if unit in allowed or value == 0 else math.nan for value, unit in pairs]
        return self._attempt(np.array(values), allowed[0])

    def _dates(self, known: list[str], order: DateOrder) -> ParsedColumn:
        values = parse_dates(known, order)
        if self.chosen:
            for place in np.flatnonzero(np.isnan(values)).tolist():
                values[place] = date_of_number(known[place])
        return self._attempt(values)

    def _attempt(self, known: Floats, unit: str = "") -> ParsedColumn:
        values = np.full(len(self.texts), np.nan)
        values[self.present] = known
        return ParsedColumn(values, int(self.counts[~np.isnan(values)].sum()), unit)


_ANSWERS = frozenset({"yes", "no", "true", "false"})
_BLANK_IN_CHINESE = re.compile(r"(?<=[一-鿿]) (?=[一-鿿])")
_FEW_LABELS = 1_000


class LabelMerger:
    """Co is not CO, and NA may be Namibia, so such labels are changed only when the user says."""

    def __init__(self, choices: ReadChoices, remarks: Remarks) -> None:
        self._choices, self._remarks = choices, remarks
        self._met: dict[str, bool] = {}

    def settled(self, choices: ReadChoices) -> ReadChoices:
        """With an answer to each question that this file raised."""
        return replace(
            choices,
            merge_spellings=self._met.get("spellings", choices.merge_spellings),
            na_missing=self._met.get("na", choices.na_missing),
        )

    def labels(self, name: Translatable, texts: list[str], counts: np.ndarray) -> list[str | None]:
        """The label of each tidy text, which `counts` rows have; None is missing."""
        few = len(texts) <= _FEW_LABELS
        gaps = cells.MISSING | self._markers(name, texts if few or self._choices.na_missing else [])
        merge = self._choices.merge_spellings
        if merge or (few and merge is None):
            known = zip(texts, counts.tolist(), strict=True)
            usual = self._respelled(name, [pair for pair in known if pair[0] not in gaps])
            texts = [usual.get(text, text) for text in texts]
        return [None if text in gaps else text for text in texts]

    def _markers(self, name: Translatable, texts: list[str]) -> set[str]:
        found = [text for text in texts if text.lower() in cells.NO_VALUE]
        if found and self._choices.na_missing is None:
            self._met["na"] = False
            self._remarks.doubt(
                Message(
                    "In {name}, “{text}” is kept as a label. If it means no value, choose to read "
                    "NA as missing.",
                    name=name,
                    text=found[0],
                )
            )
        return set(found) if self._choices.na_missing else set()

    def _respelled(self, name: Translatable, counted: list[tuple[str, int]]) -> dict[str, str]:
        """The commonest spelling of its word, for each text that is to change."""
        groups = defaultdict[str, Counter[str]](Counter)
        for text, count in counted:
            groups[_word(text)][text] += count
        usual = {
            text: group.most_common(1)[0][0]
            for group in groups.values()
            for text, _ in group.most_common()[1:]
        }
        if not usual:
            return {}
        one, other = map(excerpt, next(iter(usual.items())))
        named = {"name": name, "one": one, "other": other}
        if self._choices.merge_spellings or groups.keys() <= _ANSWERS:
            self._met.setdefault("spellings", True)
            self._remarks.note(
                Message(
                    "In {name}, spellings such as “{one}” and “{other}” are read as one label.",
                    **named,
                )
            )
            return usual
        self._met["spellings"] = False
        self._remarks.doubt(
            Message(
                "In {name}, “{one}” and “{other}” are kept as two labels. If they are one, choose "
                "to merge spellings.",
                **named,
            )
        )
        return {}


def as_written(texts: list[str]) -> list[str | None]:
    return [None if text in cells.MISSING else text for text in texts]


def _word(label: str) -> str:
    plain = _BLANK_IN_CHINESE.sub("", " ".join(unicodedata.normalize("NFKC", label).split()))
    if len(plain) > 2 and plain[-1] in ".。" and plain[-2].isalnum():
        plain = plain[:-1]
    # Case is the whole difference between the genotypes Aa and aa, or the units mW and MW.
    doubled = len(plain) > 1 and plain.lower()[::2] == plain.lower()[1::2]
    ordinary = plain in (plain.lower(), plain.upper(), plain.capitalize(), plain.title())
    return plain.lower() if ordinary and not doubled else plain
