"""StringToWordVector: from texts to words, and from words to a column for each."""

import itertools
import re
import threading
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass, fields, replace
from functools import cache, cached_property, lru_cache
from operator import methodcaller
from pathlib import Path
from typing import Annotated, ClassVar
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from algorithms.core import files, progress
from algorithms.core.arrays import Floats, Indices
from algorithms.core.formats import readable
from algorithms.core.messages import N_, Message, PukekoError
from algorithms.core.stored import Choice, Stored
from algorithms.data import limits
from algorithms.data.attribute import Attribute, Attributes
from algorithms.data.dataset import Dataset
from algorithms.data.decoding import text_of
from algorithms.data.sparse import SparseColumns
from algorithms.filters.base import Filter, FittedFilter
from algorithms.filters.options import AttributeRange, Inverted, chosen_columns, unused_name
from algorithms.filters.working import MAX_ROWS_SHOWN
from algorithms.schemes.accepts import NOMINAL, NUMERIC, STRING, Offer, Refusal, other_classes
from algorithms.schemes.command_line import split_line
from algorithms.schemes.options import Option
from algorithms.schemes.scheme import Focus
from algorithms.views.base import View
from algorithms.views.plot import Axis, Bars, Plot
from algorithms.views.step import NamedValue, Step
from algorithms.views.table import Table

WEKA_DELIMITERS = " \r\n\t.,;:'\"()?!"

MAX_GRAM = 10

_CHINESE_DELIMITERS = "，。、；：？！“”‘’（）《》〈〉【】「」『』…—\u3000"

_HAN = re.compile("[\u3400-\u9fff\U00020000-\U0002fa1f]")

_ESCAPES = {"n": "\n", "r": "\r", "t": "\t"}

_MAX_STOP_BYTES = 10_000_000

_MAX_BARS = 25

# Every fold has much the same words.
_word_attribute = lru_cache(limits.MAX_SPARSE_COLUMNS)(Attribute)


class LengthScaling(Choice):
    NONE = "0", N_("Leave the lengths alone")
    ALL = "1", N_("Scale every row")
    LATER = "2", N_("Scale only new rows")


@dataclass(frozen=True, eq=False)
class Tokenizer(Stored, tag="stringtowordvector.tokenizer/1"):
    """Cuts a text into terms: words or n-grams, without stop words, and stemmed."""

    delimiters: str | None  # None takes runs of letters
    shortest: int  # the words in a term
    longest: int
    lower_case: bool
    segment_chinese: bool
    stemmer: str  # a Snowball algorithm, or none
    stop_words: tuple[str, ...]

    def __post_init__(self) -> None:
        if not 1 <= self.shortest <= self.longest <= MAX_GRAM:
            raise PukekoError(
                Message(
                    "An n-gram has from 1 to {limit} words, with -min at most -max.", limit=MAX_GRAM
                )
            )

    def terms(self, text: str) -> list[str]:
        words: list[str] = self._word.findall(text.lower() if self.lower_case else text)
        if self.segment_chinese and not text.isascii() and _HAN.search(text):
            words = [part for word in words for part in _segmented(word)]
        if self.longest > 1:
            sizes = range(self.shortest, self.longest + 1)
            words = [" ".join(words[i : i + n]) for n in sizes for i in range(len(words) - n + 1)]
        if stops := self._stops:
            words = [word for word in words if word.lower() not in stops]
        return list(map(_stem_function(self.stemmer), words)) if self.stemmer else words

    @cached_property
    def _word(self) -> re.Pattern[str]:
        if self.delimiters is None:
            return re.compile("[A-Za-z]+")
        delimiters = self.delimiters + _CHINESE_DELIMITERS * self.segment_chinese
        return re.compile(f"[^{re.escape(delimiters)}]+" if delimiters else r"(?s).+")

    @cached_property
    def _stops(self) -> frozenset[str]:
        return frozenset(self.stop_words)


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
        self._kept: WeakKeyDictionary[WordVectors, Indices] = WeakKeyDictionary()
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

    def counts(self, data: Dataset, columns: tuple[int, ...]) -> "_TermCounts":
        rows = list(zip(*(data.codes(column).tolist() for column in columns), strict=True))
        with self._lock:
            if new := list(itertools.filterfalse(self._columns.__contains__, dict.fromkeys(rows))):
                self._counted = self._counted.beside(self._count(new))
                self._columns.update(zip(new, itertools.count(len(self._columns))))
        found = self._counted.select(list(map(self._columns.__getitem__, rows)))
        return _TermCounts(self, found.cell_columns(), found.rows, found.values)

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

    def note(self, fitted: "WordVectors", numbers: Indices) -> None:
        """The numbers of its words, which `places` then need not look up."""
        with self._lock:
            self._kept[fitted] = numbers

    def places(self, fitted: "WordVectors") -> Indices:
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
class _TermCounts:
    """How often each word is in each row, for the pairs that occur, by rising row."""

    corpus: _Corpus
    rows: Indices
    codes: Indices  # the corpus's numbers; or after `among`, places among its words
    counts: Floats

    @classmethod
    def of(cls, data: Dataset, columns: tuple[int, ...], splitter: Tokenizer) -> "_TermCounts":
        return _Corpus.of(data, columns, splitter).counts(data, columns)

    def among(self, fitted: "WordVectors") -> "_TermCounts":
        codes = self.corpus.places(fitted).take(self.codes)
        if (kept := codes >= 0).all():
            return replace(self, codes=codes)
        return _TermCounts(self.corpus, self.rows[kept], codes[kept], self.counts[kept])


@dataclass(frozen=True, kw_only=True)
class StringToWordVector(Filter):
    """The bag-of-words model, with inverse document frequency (Spärck Jones, 1972)."""

    summary = N_("Turn texts into a column for each word, with counts or TF-IDF weights.")
    help = N_(
        "Chinese is cut into words first. The commonest words of each class are kept, so for a "
        "fair test put the filter inside FilteredClassifier. The other attributes, the class "
        "among them, move to the front. For TF-IDF, set outputWordCounts and IDFTransform."
    )
    focuses = ("row",)
    ignored_flags = {"-prune-rate": 1}

    attributes: AttributeRange = "first-last"
    invert: Inverted = False
    prefix: Annotated[
        str, Option("-P", "attributeNamePrefix", N_("Put before each word in its column's name"))
    ] = ""
    words_to_keep: Annotated[
        int,
        Option(
            "-W", "wordsToKeep", N_("The words to keep from each class"), at_least=1, common=True
        ),
    ] = 1000
    least_count: Annotated[
        int, Option("-M", "minTermFreq", N_("The fewest times that a kept word occurs"), at_least=0)
    ] = 1
    pooled: Annotated[
        bool,
        Option(
            "-O", "doNotOperateOnPerClassBasis", N_("Choose the words from all classes at once")
        ),
    ] = False
    counts: Annotated[
        bool, Option("-C", "outputWordCounts", N_("Give counts, not 0 and 1"), common=True)
    ] = False
    log_counts: Annotated[
        bool, Option("-T", "TFTransform", N_("Replace each count f by ln(1 + f)"), common=True)
    ] = False
    idf: Annotated[
        bool,
        Option("-I", "IDFTransform", N_("Multiply by ln(texts/texts with the word)"), common=True),
    ] = False
    scaling: Annotated[
        LengthScaling,
        Option(
            "-N", "normalizeDocLength", N_("Scale rows to the mean length of the training rows")
        ),
    ] = LengthScaling.NONE
    lower_case: Annotated[
        bool, Option("-L", "lowerCaseTokens", N_("Put the words in lower case"), common=True)
    ] = False
    stemmer: Annotated[
        str, Option("-stemmer", "stemmer", N_("NullStemmer, or SnowballStemmer -S porter"))
    ] = "weka.core.stemmers.NullStemmer"
    stop_words: Annotated[
        str,
        Option(
            "-stopwords-handler",
            "stopwordsHandler",
            N_("The words to leave out: Null, English, or WordsFromFile -stopwords FILE"),
            file_flag="-stopwords",
        ),
    ] = "weka.core.stopwords.Null"
    tokenizer: Annotated[
        str,
        Option(
            "-tokenizer",
            "tokenizer",
            N_("WordTokenizer, AlphabeticTokenizer, or NGramTokenizer -min 1 -max 2"),
        ),
    ] = "weka.core.tokenizers.WordTokenizer"
    segment_chinese: Annotated[
        bool, Option("-no-segmentation", "segmentChinese", N_("Cut Chinese into words"), own=True)
    ] = True

    def check_options(self) -> None:
        split_line(self.stop_words)

    @property
    def leaks_target(self) -> bool:
        return not self.pooled

    def train(self, data: Dataset) -> "WordVectors":
        columns = self._text_columns(data)
        splitter = Tokenizer(
            *_read_tokenizer(self.tokenizer),
            self.lower_case,
            self.segment_chinese,
            _read_stemmer(self.stemmer),
            _read_stop_words(self.stop_words),
        )
        terms = _TermCounts.of(data, columns, splitter)
        numbers, words = self._vocabulary(data, terms)
        limits.check_width(len(words), limits.MAX_SPARSE_COLUMNS)
        holders = np.bincount(terms.codes)[numbers].astype(np.float64)
        fitted = WordVectors(data.header, self, splitter, columns, words, holders, len(data), 0.0)
        terms.corpus.note(fitted, numbers)
        if self.scaling is LengthScaling.NONE:
            return fitted
        terms = terms.among(fitted)
        lengths = _lengths(terms, fitted.term_weights(terms), len(data))
        return replace(fitted, mean_length=float(lengths.sum()) / max(len(data), 1))

    def _text_columns(self, data: Dataset) -> tuple[int, ...]:
        if columns := chosen_columns(data, self.attributes, STRING, invert=self.invert):
            return tuple(columns)
        raise Refusal(
            Message("StringToWordVector needs an attribute of type String, other than the class."),
            self._text_offers(data),
        )

    def _text_offers(self, data: Dataset) -> list[Offer]:
        """The text is the column with the most writing, which may have been taken as the class."""
        worded = chosen_columns(
            data, self.attributes, NOMINAL | STRING, invert=self.invert, class_too=True
        )
        if not worded:
            return []
        text = max(worded, key=lambda column: sum(map(len, data.attributes[column].labels)))
        if text == data.class_index:
            return other_classes(data, NOMINAL) or other_classes(data, NUMERIC | STRING)
        label = Message("Make {name} a string", name=data.names[text])
        return [Offer.acting_on(data, label, f"NominalToString -C {text + 1}")]

    def _vocabulary(self, data: Dataset, terms: _TermCounts) -> tuple[Indices, tuple[str, ...]]:
        """The kept words' numbers and spellings, class by class."""
        classes = np.zeros(len(data), dtype=np.int32)
        if not self.pooled and data.class_index is not None and data.class_attribute.is_nominal:
            classes = data.codes(data.class_index)
        numbers, words = terms.corpus.in_order()
        if not len(words):
            return numbers, ()
        kept, order = np.zeros(len(words), dtype=bool), [np.empty(0, np.intp)]
        of_terms = classes.take(terms.rows)
        for code in np.flatnonzero(np.bincount(classes + 1)[1:]):
            own = np.flatnonzero(of_terms == code)
            totals = np.bincount(terms.codes[own], terms.counts[own], len(words))[numbers]
            least = np.sort(totals)[-self.words_to_keep :][0]
            order.append(np.flatnonzero((totals >= max(least, self.least_count, 1)) & ~kept))
            kept[order[-1]] = True
        places = np.concatenate(order)
        return numbers[places], tuple(words[places].tolist())

    def working(self, data: Dataset, model: "WordVectors", focus: Focus) -> Iterator[Step]:
        for number, row in focus.rows(data):
            yield model.step(number, row)


@dataclass(frozen=True, eq=False)
class WordVectors(FittedFilter, tag="stringtowordvector/1"):
    options: StringToWordVector
    splitter: Tokenizer
    columns: tuple[int, ...]
    words: tuple[str, ...]
    holders: Floats  # document frequencies: the training rows that have each word
    texts: int  # the number of training rows
    mean_length: float

    @property
    def reads(self) -> tuple[int, ...]:
        return self.columns

    @property
    def idf(self) -> Floats:
        return np.asarray(np.log(self.texts / self.holders))

    def transform(self, data: Dataset) -> Dataset:
        return self._vectors(data, scaled=self.options.scaling is not LengthScaling.NONE)

    def transform_training(self, data: Dataset) -> Dataset:
        return self._vectors(data, scaled=self.options.scaling is LengthScaling.ALL)

    def term_weights(self, terms: _TermCounts) -> Floats:
        weights = terms.counts if self.options.counts else np.ones(len(terms.counts))
        if self.options.log_counts:
            weights = np.log1p(weights)
        return weights * self.idf[terms.codes] if self.options.idf else weights

    def _term_counts(self, data: Dataset) -> _TermCounts:
        return _TermCounts.of(data, self.columns, self.splitter).among(self)

    def _vectors(self, data: Dataset, *, scaled: bool) -> Dataset:
        terms = self._term_counts(data)
        weights = self.term_weights(terms)
        if scaled:
            lengths = _lengths(terms, weights, len(data))
            weights = weights * (self.mean_length / np.where(lengths > 0, lengths, 1))[terms.rows]
        rest, width = data.without(self.columns), len(self.words)
        words = SparseColumns.of_cells(len(data), width, terms.rows, terms.codes, weights)
        attributes, own = self._attributes, len(rest.attributes)
        if attributes[:own] != rest.attributes:  # another string attribute has its own texts
            attributes = Attributes((*rest.attributes, *attributes[own:]))
        columns = SparseColumns.around(len(data), rest.columns).beside(words).compact()
        return replace(rest, attributes=attributes, columns=columns, sparse=True)

    @cached_property
    def _attributes(self) -> Attributes:
        """Of the output."""
        rest, prefix = self.header.without(self.columns), self.options.prefix
        names = [prefix + word for word in self.words] if prefix else self.words
        if shared := set(rest.names).intersection(names):
            taken = {*rest.names, *names}
            names = [unused_name(name, taken) if name in shared else name for name in names]
        return Attributes((*rest.attributes, *map(_word_attribute, names)))

    def views(self, data: Dataset) -> list[View]:
        order = np.argsort(-self.holders, kind="stable")
        words = tuple(self.words[code] for code in order)
        headers = (Message("Word"), Message("Texts with it"), "IDF")
        top = self.holders[order[:_MAX_BARS]]
        bars = Bars(np.arange(float(len(top))), top, horizontal=True, colour=0)
        return [
            Table(Message("Words"), headers, (words, self.holders[order], self.idf[order])),
            Plot(
                Message("Commonest words"), Axis(headers[1]), Axis(ticks=words[: len(top)]), (bars,)
            ),
        ]

    def step(self, number: int, row: Dataset) -> Step:
        terms = self._term_counts(row)
        codes, counts = terms.codes[:MAX_ROWS_SHOWN], terms.counts[:MAX_ROWS_SHOWN]
        weights, words = (
            self.term_weights(terms)[:MAX_ROWS_SHOWN],
            tuple(self.words[i] for i in codes),
        )
        formulas = []
        for word, code, count, weight in list(zip(words, codes, counts, weights, strict=True))[:3]:
            term = readable(count if self.options.counts else 1)
            term = f"ln(1 + {term})" if self.options.log_counts else term
            term += f" × ln({self.texts}/{readable(self.holders[code])})" * self.options.idf
            formulas.append(f"{word}: {term} = {readable(weight)}")
        headers = (
            Message("Word"),
            Message("Count"),
            Message("Texts with it"),
            "IDF",
            Message("Weight"),
        )
        table = Table("", headers, (words, counts, self.holders[codes], self.idf[codes], weights))
        return Step(
            Message("Count the kept words in row {number}, and weigh them.", number=number + 1),
            formulas=tuple(formulas) if self.options.idf or self.options.log_counts else (),
            tables=(table,),
            given=(table.blanked(1, 3, 4),),
            figures=tuple(map(NamedValue, words[:2], weights.tolist())),
        )


def _lengths(terms: _TermCounts, weights: Floats, rows: int) -> Floats:
    return np.sqrt(np.bincount(terms.rows, weights * weights, rows).astype(np.float64))


def _segmented(word: str) -> list[str]:
    if not _HAN.search(word):
        return [word]
    import rjieba

    return list(rjieba.cut(word))


@cache
def _stem_function(algorithm: str) -> Callable[[str], str]:
    import snowballstemmer

    if algorithm not in snowballstemmer.algorithms():
        raise _unknown(algorithm, snowballstemmer.algorithms())
    # A stemmer holds the word that it is working on, so threads cannot share one.
    return cache(lambda word: str(snowballstemmer.stemmer(algorithm).stemWord(word)))


def _read_tokenizer(line: str) -> tuple[str | None, int, int]:
    """The delimiters, and the fewest and most words in a term."""
    name, flags = _specification(line, ("WordTokenizer", "NGramTokenizer", "AlphabeticTokenizer"))
    if name == "AlphabeticTokenizer":
        return None, 1, 1
    given = flags.get("-delimiters", WEKA_DELIMITERS)
    delimiters = re.sub(r"\\([nrt])", lambda match: _ESCAPES[match[1]], given)
    if name == "WordTokenizer":
        return delimiters, 1, 1
    sizes = (flags.get("-min", "1"), flags.get("-max", "3"))
    shortest, longest = (int(size[:3]) if size.isdecimal() else 0 for size in sizes)
    return delimiters, shortest, longest


def _read_stemmer(line: str) -> str:
    name, flags = _specification(line, ("NullStemmer", "SnowballStemmer"))
    return flags.get("-S", "porter") if name == "SnowballStemmer" else ""


def _read_stop_words(line: str) -> tuple[str, ...]:
    name, flags = _specification(line, ("Null", "English", "WordsFromFile"))
    if name == "English":
        from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

        return tuple(sorted(ENGLISH_STOP_WORDS))
    if name == "Null":
        return ()
    path = flags.get("-stopwords", "")
    try:
        with files.permitted_path(path).open("rb") as file:
            content = file.read(_MAX_STOP_BYTES + 1)
    except OSError as error:
        raise files.cannot_open(path, error) from error
    limits.check_bytes(len(content), _MAX_STOP_BYTES)
    lines = text_of(content, Path(path).name).splitlines()
    return tuple(line.strip().lower() for line in lines if line.strip() and line[0] != "#")


def _specification(line: str, names: tuple[str, ...]) -> tuple[str, dict[str, str]]:
    """A class name, with or without its package, and its flags. The first name is the default."""
    full_name, *rest = split_line(line) or names[:1]
    if (name := full_name.rpartition(".")[2]) not in names:
        raise _unknown(name, names)
    return name, dict(zip(rest[::2], rest[1::2], strict=False))


def _unknown(name: str, known: tuple[str, ...] | list[str]) -> PukekoError:
    return PukekoError(
        Message(
            "Pukeko does not have {name}. Use one of: {known}.", name=name, known=", ".join(known)
        )
    )
