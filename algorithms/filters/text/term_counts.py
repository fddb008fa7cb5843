"""Counting the terms of each row's texts, for the filters and learners that read text."""

import itertools
import threading
from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, fields, replace
from operator import methodcaller
from typing import ClassVar, Protocol
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from algorithms.core import progress
from algorithms.core.arrays import Floats, Indices
from algorithms.core.messages import Message
from algorithms.data.attribute import Attribute
from algorithms.data.dataset import Dataset
from algorithms.data.sparse import SparseColumns
from algorithms.filters.text.tokenizer import Tokenizer


class Vocabulary(Protocol):
    @property
    def words(self) -> tuple[str, ...]: ...


class _Corpus:
    """The texts of some attributes, each cut into terms once, however many folds read it.

    Words are numbered as they are met, so no result may depend on their numbers.
    """

    _known: ClassVar[WeakKeyDictionary[Attribute, dict[Hashable, "_Corpus"]]] = WeakKeyDictionary()
    _lock = threading.Lock()

    def __init__(self, texts: Sequence[tuple[str, ...]], splitter: Tokenizer) -> None:
        self._texts, self._splitter = texts, splitter
        self._numbers: dict[str, int] = defaultdict(itertools.count().__next__)
        # A column for each text met so far, which lists its words' numbers and counts.
        self._counted = SparseColumns.zeros(0, 0)
        self._columns: dict[tuple[int, ...], int] = {}  # by the cells that hold the text
        self._kept: WeakKeyDictionary[Vocabulary, Indices] = WeakKeyDictionary()
        self._sorted: tuple[Indices, NDArray[np.object_]] = (
            np.empty(0, np.int32),
            np.empty(0, object),
        )

    @classmethod
    def of(cls, data: Dataset, columns: tuple[int, ...], splitter: Tokenizer) -> "_Corpus":
        """It lasts as long as the first of the attributes."""
        texts = tuple(data.attributes[column].labels for column in columns)
        key = texts[1:], *(getattr(splitter, each.name) for each in fields(splitter))
        with cls._lock:
            known = cls._known.setdefault(data.attributes[columns[0]], {})
            if key not in known:
                known.clear()
                known[key] = cls(texts, splitter)
            return known[key]

    def counts(self, data: Dataset, columns: tuple[int, ...]) -> "TermCounts":
        rows = list(zip(*(data.codes(column).tolist() for column in columns), strict=True))
        with self._lock:
            if new := list(itertools.filterfalse(self._columns.__contains__, dict.fromkeys(rows))):
                self._counted = self._counted.beside(self._count(new))
                self._columns.update(zip(new, itertools.count(len(self._columns))))
        found = self._counted.select(list(map(self._columns.__getitem__, rows)))
        return TermCounts(self, found.cell_columns(), found.rows, found.values)

    def in_order(self) -> tuple[Indices, NDArray[np.object_]]:
        """The number and the spelling of every word, in the order of Java's strings."""
        with self._lock:
            if len(self._sorted[0]) < len(self._numbers):
                words = sorted(
                    self._numbers, key=methodcaller("encode", "utf-16-be", "surrogatepass")
                )
                numbers = np.fromiter(map(self._numbers.get, words), np.int32, len(words))
                self._sorted = numbers, np.array(words, dtype=object)
            return self._sorted

    def note(self, fitted: Vocabulary, numbers: Indices) -> None:
        """The numbers of its words, which `places` then need not look up."""
        with self._lock:
            self._kept[fitted] = numbers

    def places(self, fitted: Vocabulary) -> Indices:
        """For each word's number, its place among the filter's words, or -1."""
        with self._lock:
            if (numbers := self._kept.get(fitted)) is None:
                found = map(self._numbers.get, fitted.words, itertools.repeat(-1))
                numbers = np.fromiter(found, np.int32, len(fitted.words))
            places = np.full(len(self._numbers) + 1, -1, dtype=np.int32)
        places[numbers] = np.arange(len(numbers))
        return places[:-1]

    def _count(self, rows: list[tuple[int, ...]]) -> SparseColumns:
        starts, numbers, counts = [0], list[int](), list[int]()
        for done, cells in enumerate(rows):
            if done % 2_000 == 0:
                progress.report(Message("Counting words"), done / len(rows))
            terms: Counter[str] = Counter()
            for texts, cell in zip(self._texts, cells, strict=True):
                if cell >= 0:
                    terms.update(self._splitter.terms(texts[cell]))
            numbers += map(self._numbers.__getitem__, terms)
            counts += terms.values()
            starts.append(len(numbers))
        return SparseColumns(0, np.array(starts), np.array(numbers), np.array(counts))


@dataclass(frozen=True, eq=False)
class TermCounts:
    """How often each word is in each row, for the pairs that occur, by rising row."""

    corpus: _Corpus
    rows: Indices
    codes: Indices  # the corpus's numbers; or after `among`, places among its words
    counts: Floats

    @classmethod
    def of(cls, data: Dataset, columns: tuple[int, ...], splitter: Tokenizer) -> "TermCounts":
        return _Corpus.of(data, columns, splitter).counts(data, columns)

    def among(self, fitted: Vocabulary) -> "TermCounts":
        codes = self.corpus.places(fitted).take(self.codes)
        if (kept := codes >= 0).all():
            return replace(self, codes=codes)
        return TermCounts(self.corpus, self.rows[kept], codes[kept], self.counts[kept])
