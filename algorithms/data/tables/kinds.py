"""Whether a column of text holds numbers, dates or labels, and its values as such."""

import math
import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import compress

import numpy as np

from algorithms.core.arrays import Flags, Floats
from algorithms.data.attribute import Kind
from algorithms.data.columns import Texts, plain_numbers
from algorithms.data.reading import DateOrder
from algorithms.data.tables import cells, dates, numerals
from algorithms.data.times import is_time, parse_time

_DIGIT = re.compile(r"\d|inf", re.IGNORECASE)
_PROBED = 300
_FEW_STRAYS = 0.05


@dataclass(frozen=True)
class Attempt:
    """A column's distinct texts, read in one way."""

    values: Floats  # NaN for a gap, or for a text that does not fit
    fitting: int  # rows
    unit: str = ""


@dataclass
class TextColumn:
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
    def numbers(self) -> dict[str, Attempt]:
        """By decimal mark."""
        if self.chosen is Kind.NUMERIC and self.times:
            return dict.fromkeys(".,", self.times)
        if self.chosen not in (None, Kind.NUMERIC) or not self._promising(numerals.is_number):
            return {}
        known = list(compress(self.texts, self.present))
        plain = plain_numbers(known)
        joined = "".join(known)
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
    def times(self) -> Attempt | None:
        """The times of day, if most rows hold one."""
        if not self._promising(is_time):
            return None
        attempt = self._attempt(np.array([*map(parse_time, compress(self.texts, self.present))]))
        return attempt if 2 * attempt.fitting > self.counts[self.present].sum() else None

    @cached_property
    def dates(self) -> dict[DateOrder, Attempt]:
        if self.chosen not in (None, Kind.DATE):
            return {}
        if not self._promising(lambda text: dates.is_month(text) or dates.is_date(text)):
            return {}
        if self.times:
            return dict.fromkeys(DateOrder, self.times)
        known = list(compress(self.texts, self.present))
        if (iso := dates.iso_dates(known)) is not None:
            return dict.fromkeys(DateOrder, self._attempt(iso))
        if not any(map(dates.leaves_order_open, known)):
            return dict.fromkeys(DateOrder, self._dates(known, DateOrder.YEAR_FIRST))
        probed = known[:: max(1, len(known) // _PROBED)]
        fits = {order: np.isfinite(dates.parse_dates(probed, order)).sum() for order in DateOrder}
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
        if numerals.are_codes(list(compress(self.texts, self.present))):
            return self.present
        return np.fromiter(map(numerals.is_code, self.texts), bool, len(self.texts))

    def strays(self, attempt: Attempt) -> Flags:
        return self.present & np.isnan(attempt.values)

    def _mostly(self, attempts: Sequence[Attempt]) -> bool:
        """All fit but a few slips, or but a word or two among many different values."""
        if not attempts:
            return False
        best = max(attempts, key=lambda attempt: attempt.fitting)
        strays = self.strays(best)
        rows, words = int(self.counts[strays].sum()), int(strays.sum())
        values = int(self.present.sum()) - words
        if rows == 0 or best.fitting <= rows:
            return rows == 0
        # Beside a few codes, as in 0, 1, 2, 3+, a word that recurs is one more label.
        if values <= 10:
            return rows == 1
        return rows <= max(1, _FEW_STRAYS * best.fitting) or words <= 2

    def _promising(self, fits: Callable[[str], bool]) -> bool:
        """Spare a long column of labels the attempt."""
        if self.chosen:
            return True
        probed = self.texts[:: max(1, len(self.texts) // _PROBED)]
        hits = sum(fits(text) for text in probed if _DIGIT.search(text))
        return hits > (len(probed) // 4 if len(self.texts) > _PROBED else 0)

    def _numbers(self, known: list[str], mark: str) -> Attempt:
        pairs = [numerals.parse_number(text, mark) for text in known]
        units = Counter(unit for _, unit in pairs if unit)
        # A few shares among plain numbers are the cells that do not fit.
        if units["%"] < sum(not unit and abs(value) > 0 for value, unit in pairs):
            del units["%"]
        usual = max(units, key=units.__getitem__, default="")
        # A bare 45 beside 30% could be either 45% or 4500%.
        allowed = (usual,) if usual == "%" else (usual, "")
        values = [value if unit in allowed or value == 0 else math.nan for value, unit in pairs]
        return self._attempt(np.array(values), usual)

    def _dates(self, known: list[str], order: DateOrder) -> Attempt:
        values = dates.parse_dates(known, order)
        if self.chosen:
            for place in np.flatnonzero(np.isnan(values)).tolist():
                values[place] = dates.date_of_number(known[place])
        return self._attempt(values)

    def _attempt(self, known: Floats, unit: str = "") -> Attempt:
        values = np.full(len(self.texts), np.nan)
        values[self.present] = known
        return Attempt(values, int(self.counts[~np.isnan(values)].sum()), unit)
