"""What the learners that read string attributes share: their options, and a text as a vector."""

from dataclasses import dataclass, replace
from typing import Annotated, NamedTuple

import numpy as np

from algorithms.classifiers.base import Classifier, ClassifierModel
from algorithms.core.arrays import Floats, Indices, divided, frozen
from algorithms.core.messages import N_
from algorithms.core.stored import Stored
from algorithms.data.attribute import Kind
from algorithms.data.dataset import Dataset
from algorithms.filters.text.term_counts import TermCounts
from algorithms.filters.text.tokenizer import StemmerLine, StopWordsLine, Tokenizer, TokenizerLine
from algorithms.schemes.accepts import ANYTHING, NOMINAL, Accepts
from algorithms.schemes.options import Option


class Cells(NamedTuple):
    """The words of each row, by rising row."""

    rows: Indices
    words: Indices
    counts: Floats


@dataclass(frozen=True, eq=False)
class Reader(Stored, tag="sgdtext.reader/1"):
    """Turns the string attributes of a row, pooled, into a vector."""

    splitter: Tokenizer
    frequencies: bool
    norm: float  # the length that each vector is given; 0 leaves it as it is
    power: float

    def terms(self, data: Dataset) -> TermCounts | None:
        columns = tuple(i for i in data.inputs if data.kinds[i] is Kind.STRING)
        return TermCounts.of(data, columns, self.splitter) if columns else None

    def dictionary(self, data: Dataset) -> tuple[tuple[str, ...], Cells]:
        """The words in the order met, and their counts."""
        if (terms := self.terms(data)) is None:
            return (), _NO_CELLS
        numbers, spellings = terms.corpus.in_order()
        firsts = np.full(len(numbers), len(terms.codes))
        np.minimum.at(firsts, terms.codes, np.arange(len(terms.codes)))
        order = np.argsort(firsts)[: np.count_nonzero(firsts < len(terms.codes))]
        places = np.zeros(len(numbers), dtype=np.int32)
        places[order] = np.arange(len(order))
        words = tuple(spellings[np.argsort(numbers)[order]].tolist())
        return words, Cells(terms.rows, places[terms.codes], terms.counts)

    def values(self, cells: Cells, weights: Floats | None = None) -> Floats:
        values = np.ones(len(cells.counts))
        if self.frequencies:
            values = cells.counts * (1.0 if weights is None else weights[cells.rows])
        if not self.norm:
            return values
        with np.errstate(over="ignore"):
            lengths = np.bincount(cells.rows, values**self.power) ** (1 / self.power)
        return divided(values * self.norm, frozen(lengths[cells.rows]))


@dataclass(frozen=True, eq=False)
class WordModel(ClassifierModel):
    reader: Reader
    words: tuple[str, ...]

    def weighted_sums(self, data: Dataset, weights: Floats, *, whole_texts: bool) -> Floats:
        """Each row's vector times each line of `weights`, which has a column for each word.

        With `whole_texts`, words that the model does not know count towards a text's length.
        """
        if (terms := self.reader.terms(data)) is None:
            return np.zeros((len(weights), len(data)))
        terms = terms if whole_texts else terms.among(self)
        terms = replace(
            terms, counts=self.reader.values(Cells(terms.rows, terms.codes, terms.counts))
        )
        terms = terms.among(self) if whole_texts else terms
        products = (terms.counts * line[terms.codes] for line in weights)
        return np.array([np.bincount(terms.rows, each, len(data)) for each in products], float)


@dataclass(frozen=True, kw_only=True)
class WordLearner(Classifier):
    accepts = Accepts(inputs=ANYTHING, target=NOMINAL)

    frequencies: Annotated[
        bool, Option("-W", "useWordFrequencies", N_("Give counts, not 0 and 1"), common=True)
    ] = False
    period: Annotated[
        int,
        Option(
            "-P",
            "periodicPruning",
            N_("Drop the rare words after every so many texts; 0 does not"),
            at_least=0,
        ),
    ] = 0
    least_count: Annotated[
        float,
        Option(
            "-M",
            "minWordFrequency",
            N_("The fewest times that a kept word occurs"),
            at_least=0,
            common=True,
        ),
    ] = 3.0
    normalise: Annotated[
        bool, Option("-normalize", "normalizeDocLength", N_("Give every text the same length"))
    ] = False
    norm: Annotated[
        float, Option("-norm", "norm", N_("The length that each is given"), above=0, at_most=1e100)
    ] = 1.0
    power: Annotated[
        float,
        Option("-lnorm", "LNorm", N_("1 adds the counts; 2 is Euclidean"), above=0, at_most=100),
    ] = 2.0
    lower_case: Annotated[
        bool,
        Option("-lowercase", "lowercaseTokens", N_("Put the words in lower case"), common=True),
    ] = False
    stop_words: StopWordsLine = "weka.core.stopwords.Null"
    tokenizer: TokenizerLine = "weka.core.tokenizers.WordTokenizer"
    stemmer: StemmerLine = "weka.core.stemmers.NullStemmer"

    def reader(self) -> Reader:
        lines = self.tokenizer, self.stemmer, self.stop_words
        splitter = Tokenizer.of(*lines, lower_case=self.lower_case)
        return Reader(splitter, self.frequencies, self.norm * self.normalise, self.power)


_NO_CELLS = Cells(np.empty(0, np.int32), np.empty(0, np.int32), np.empty(0))
