"""StringToWordVector: counting the words of texts, and making a column for each."""

from collections.abc import Iterator
from dataclasses import dataclass, fields, replace
from functools import cached_property, lru_cache
from typing import Annotated

import numpy as np
from numpy.typing import NDArray

from algorithms.core.arrays import Floats, Indices
from algorithms.core.formats import readable
from algorithms.core.messages import N_, Message
from algorithms.core.stored import Choice
from algorithms.data import limits
from algorithms.data.attribute import Attribute, Attributes
from algorithms.data.dataset import Dataset
from algorithms.data.sparse import SparseColumns
from algorithms.filters.base import Filter, FittedFilter
from algorithms.filters.options import AttributeRange, Inverted, chosen_columns, unused_name
from algorithms.filters.text.dictionary import Dictionary
from algorithms.filters.text.term_counts import TermCounts
from algorithms.filters.text.tokenizer import StemmerLine, StopWordsLine, Tokenizer, TokenizerLine
from algorithms.filters.working import MAX_ROWS_SHOWN
from algorithms.schemes.accepts import NOMINAL, NUMERIC, STRING, Offer, Refusal, other_classes
from algorithms.schemes.command_line import split_line
from algorithms.schemes.options import Option, Role
from algorithms.schemes.scheme import Focus
from algorithms.views.base import View
from algorithms.views.plot import Axis, Bars, Plot
from algorithms.views.step import NamedValue, Step, with_rules
from algorithms.views.table import Table

_MAX_BARS = 25

_Places = NDArray[np.intp]

# Every fold has much the same words.
_word_attribute = lru_cache(limits.MAX_SPARSE_COLUMNS)(Attribute)


class LengthScaling(Choice):
    NONE = "0", N_("Leave the lengths alone")
    ALL = "1", N_("Scale every row")
    LATER = "2", N_("Scale only new rows")


@dataclass(frozen=True, kw_only=True)
class WordVectorizer(Filter):
    """How texts become words and words become numbers. A subclass chooses the words."""

    focuses = ("row",)

    attributes: AttributeRange = "first-last"
    invert: Inverted = False
    prefix: Annotated[
        str, Option("-P", "attributeNamePrefix", N_("Put before each word in its column's name"))
    ] = ""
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
    lower_case: Annotated[
        bool, Option("-L", "lowerCaseTokens", N_("Put the words in lower case"), common=True)
    ] = False
    stemmer: StemmerLine = "weka.core.stemmers.NullStemmer"
    stop_words: StopWordsLine = "weka.core.stopwords.Null"
    tokenizer: TokenizerLine = "weka.core.tokenizers.WordTokenizer"
    segment_chinese: Annotated[
        bool, Option("-no-segmentation", "segmentChinese", N_("Cut Chinese into words"), own=True)
    ] = True

    def check_options(self) -> None:
        split_line(self.stop_words)

    def splitter(self) -> Tokenizer:
        lines = self.tokenizer, self.stemmer, self.stop_words
        return Tokenizer.of(
            *lines, lower_case=self.lower_case, segment_chinese=self.segment_chinese
        )

    def text_columns(self, data: Dataset) -> tuple[int, ...]:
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

    def working(self, data: Dataset, model: "WordVectors", focus: Focus) -> Iterator[Step]:
        for number, row in focus.rows(data):
            yield model.step(number, row)


@dataclass(frozen=True, kw_only=True)
class StringToWordVector(WordVectorizer):
    """The bag-of-words model, with inverse document frequency (Spärck Jones, 1972)."""

    summary = N_("Turn texts into a column for each word, with counts or TF-IDF weights.")
    help = N_(
        "Chinese is cut into words first. The commonest words of each class are kept, so for a "
        "fair test put the filter inside FilteredClassifier. The other attributes, the class "
        "among them, move to the front. For TF-IDF, set outputWordCounts and IDFTransform."
    )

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
    scaling: Annotated[
        LengthScaling,
        Option(
            "-N", "normalizeDocLength", N_("Scale rows to the mean length of the training rows")
        ),
    ] = LengthScaling.NONE
    prune_rate: Annotated[
        float | None,
        Option(
            "-prune-rate",
            "periodicPruning",
            N_("If above 0, drop words below minTermFreq after each such percentage of rows"),
        ),
    ] = None
    dictionary: Annotated[
        str,
        Option(
            "-dictionary",
            "dictionaryFileToSaveTo",
            N_("A file to save the words in"),
            role=Role.FILE,
        ),
    ] = ""

    @property
    def leaks_target(self) -> bool:
        return not self.pooled

    def train(self, data: Dataset) -> "WordVectors":
        columns, splitter = self.text_columns(data), self.splitter()
        terms = TermCounts.of(data, columns, splitter)
        numbers, words = self._vocabulary(data, terms)
        limits.check_width(len(words), limits.MAX_SPARSE_COLUMNS)
        holders = np.bincount(terms.codes)[numbers].astype(np.float64)
        fitted = WordVectors(data.header, self, splitter, columns, words, holders, len(data), 0.0)
        terms.corpus.note(fitted, numbers)
        if self.scaling is not LengthScaling.NONE:
            terms = terms.among(fitted)
            lengths = _lengths(terms, fitted.term_weights(terms), len(data))
            fitted = replace(fitted, mean_length=float(lengths.sum()) / max(len(data), 1))
        if self.dictionary:
            Dictionary(words, holders, len(data), fitted.mean_length).save(self.dictionary)
        return fitted

    def _vocabulary(self, data: Dataset, terms: TermCounts) -> tuple[Indices, tuple[str, ...]]:
        """The kept words' numbers and spellings, class by class."""
        classes = np.zeros(len(data), dtype=np.int32)
        if not self.pooled and data.class_index is not None and data.class_attribute.is_nominal:
            classes = data.codes(data.class_index)
        numbers, words = terms.corpus.in_order()
        if not len(words):
            return numbers, ()
        kept, order = np.zeros(len(words), dtype=bool), [np.empty(0, np.intp)]
        of_terms = classes.take(terms.rows)
        period = int((self.prune_rate or 0) / 100 * len(data) + 0.5)
        prunings = np.flatnonzero(classes >= 0)[period - 1 :: period] if period > 0 else order[0]
        for code in np.flatnonzero(np.bincount(classes + 1)[1:]):
            own = np.flatnonzero(of_terms == code)
            totals = _totals(terms, own, len(words), prunings, self.least_count)[numbers]
            least = np.sort(totals)[-self.words_to_keep :][0]
            order.append(np.flatnonzero((totals >= max(least, self.least_count, 1)) & ~kept))
            kept[order[-1]] = True
        places = np.concatenate(order)
        return numbers[places], tuple(words[places].tolist())


@dataclass(frozen=True, kw_only=True)
class FixedDictionaryStringToWordVector(WordVectorizer):
    """StringToWordVector with the words of a file."""

    summary = N_("Turn texts into a column for each word of a dictionary file.")
    help = N_(
        "The file has a word on each line. For IDF or scaling, use one that StringToWordVector "
        "saved, with the same settings."
    )

    dictionary: Annotated[
        str,
        Option(
            "-dictionary", "dictionaryFile", N_("The file of words"), role=Role.FILE, common=True
        ),
    ] = ""
    scaled: Annotated[
        bool,
        Option(
            "-N", "normalizeDocLength", N_("Scale rows to the mean length of the training rows")
        ),
    ] = False

    def train(self, data: Dataset) -> "WordVectors":
        columns = self.text_columns(data)
        known = Dictionary.load(self.dictionary, idf=self.idf, lengths=self.scaled)
        limits.check_width(len(known.words), limits.MAX_SPARSE_COLUMNS)
        shared = {each.name: getattr(self, each.name) for each in fields(WordVectorizer)}
        scaling = LengthScaling.ALL if self.scaled else LengthScaling.NONE
        options = StringToWordVector(**shared, scaling=scaling)
        return WordVectors(data.header, options, self.splitter(), columns, *known)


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

    def term_weights(self, terms: TermCounts) -> Floats:
        weights = terms.counts if self.options.counts else np.ones(len(terms.counts))
        if self.options.log_counts:
            weights = np.log1p(weights)
        return weights * self.idf[terms.codes] if self.options.idf else weights

    def _term_counts(self, data: Dataset) -> TermCounts:
        return TermCounts.of(data, self.columns, self.splitter).among(self)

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
            term = self._formula(readable(count), str(self.texts), readable(self.holders[code]))
            formulas.append(f"{word}: {term} = {readable(weight)}")
        headers = (
            Message("Word"),
            Message("Count"),
            Message("Texts with it"),
            "IDF",
            Message("Weight"),
        )
        table = Table("", headers, (words, counts, self.holders[codes], self.idf[codes], weights))
        sentence = Message(
            "Count the kept words in row {number}, and weigh them.", number=number + 1
        )
        rule = Message(
            "A word that is there n times, and in d of the N texts, weighs {formula}.",
            formula=self._formula("n", "N", "d"),
        )
        return Step(
            sentence,
            formulas=tuple(formulas) if self.options.idf or self.options.log_counts else (),
            tables=(table,),
            given=(table.blanked(1, 3, 4),),
            figures=tuple(map(NamedValue, words[:2], weights.tolist())),
            task=with_rules(sentence, rule),
        )

    def _formula(self, count: str, texts: str, holders: str) -> str:
        term = count if self.options.counts else "1"
        term = f"ln(1 + {term})" if self.options.log_counts else term
        return term + f" × ln({texts}/{holders})" * self.options.idf


def _totals(terms: TermCounts, own: _Places, width: int, ends: _Places, least: int) -> Floats:
    """Each word's count in these terms. After each row of `ends`, those below `least` are lost."""
    totals = np.zeros(width)
    for number, part in enumerate(np.split(own, np.searchsorted(terms.rows[own], ends, "right"))):
        codes = terms.codes[part]
        np.add.at(totals, codes, terms.counts[part])
        if number < len(ends):
            totals[codes[totals[codes] < least]] = 0
    return totals


def _lengths(terms: TermCounts, weights: Floats, rows: int) -> Floats:
    return np.sqrt(np.bincount(terms.rows, weights * weights, rows).astype(np.float64))
