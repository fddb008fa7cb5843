"""Cutting a text into terms, as Weka's lines for a tokenizer, a stemmer and a stop list say."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Annotated, TypeAlias

from algorithms.core import files
from algorithms.core.messages import N_, Message, PukekoError
from algorithms.core.stored import Stored
from algorithms.data import limits
from algorithms.data.decoding import text_of
from algorithms.filters.patterns import compiled
from algorithms.filters.text import lovins
from algorithms.schemes.command_line import MAX_NESTING, split_line
from algorithms.schemes.options import Option

WEKA_DELIMITERS = " \r\n\t.,;:'\"()?!"

MAX_GRAM = 10

_CHINESE_DELIMITERS = "，。、；：？！“”‘’（）《》〈〉【】「」『』…—\u3000"

_HAN = re.compile("[\u3400-\u9fff\U00020000-\U0002fa1f]")

_ESCAPES = {"n": "\n", "r": "\r", "t": "\t"}

_MAX_LIST_BYTES = 10_000_000

_LOVINS = {"LovinsStemmer": lovins.stem, "IteratedLovinsStemmer": lovins.iterated_stem}

StemmerLine: TypeAlias = Annotated[
    str,
    Option(
        "-stemmer",
        "stemmer",
        N_("NullStemmer, SnowballStemmer -S porter, LovinsStemmer or IteratedLovinsStemmer"),
    ),
]
StopWordsLine: TypeAlias = Annotated[
    str,
    Option(
        "-stopwords-handler",
        "stopwordsHandler",
        N_("The words to leave out: Null, English, or WordsFromFile -stopwords FILE"),
        file_flag="-stopwords",
    ),
]
TokenizerLine: TypeAlias = Annotated[
    str,
    Option(
        "-tokenizer",
        "tokenizer",
        N_(
            "WordTokenizer, AlphabeticTokenizer, NGramTokenizer -min 1 -max 2, "
            "or CharacterNGramTokenizer"
        ),
    ),
]


@dataclass(frozen=True, eq=False)
class Tokenizer(Stored, tag="stringtowordvector.tokenizer/1"):
    """Cuts a text into terms: words or n-grams, without stop words, and stemmed."""

    delimiters: str | None  # None takes runs of letters
    shortest: int  # the words in a term
    longest: int
    lower_case: bool
    segment_chinese: bool
    stemmer: str  # a Snowball algorithm, one of Lovins', or none
    stop_words: tuple[str, ...]
    stop_patterns: tuple[str, ...] = ()
    by_character: bool = False  # whether n-grams are of characters, not words

    @classmethod
    def of(
        cls,
        tokenizer: str,
        stemmer: str,
        stop_list: str,
        *,
        lower_case: bool,
        segment_chinese: bool = True,
    ) -> "Tokenizer":
        """From the lines of the three options."""
        delimiters, shortest, longest, by_character = _read_tokenizer(tokenizer)
        stops = list(_read_stop_list(stop_list))
        return cls(
            delimiters,
            shortest,
            longest,
            lower_case,
            segment_chinese,
            _read_stemmer(stemmer),
            tuple(entry for entry, is_pattern in stops if not is_pattern),
            tuple(entry for entry, is_pattern in stops if is_pattern),
            by_character,
        )

    def __post_init__(self) -> None:
        if not 1 <= self.shortest <= self.longest <= MAX_GRAM:
            raise PukekoError(
                Message(
                    "An n-gram has from 1 to {limit} words, with -min at most -max.", limit=MAX_GRAM
                )
            )

    def terms(self, text: str) -> list[str]:
        words = self._tokens(text.lower() if self.lower_case else text)
        if self.stemmer in _LOVINS:  # As in Weka, the stop list then sees the stems.
            return self._without_stops(list(map(_stem_function(self.stemmer), words)))
        words = self._without_stops(words)
        return list(map(_stem_function(self.stemmer), words)) if self.stemmer else words

    def _without_stops(self, words: list[str]) -> list[str]:
        if stops := self._stops:
            words = [word for word in words if word.lower() not in stops]
        for pattern in self._patterns:
            words = [word for word in words if not pattern.fullmatch(word.strip().lower())]
        return words

    def _tokens(self, text: str) -> list[str]:
        sizes = range(self.shortest, self.longest + 1)
        if self.by_character:
            return [text[i : i + n] for n in sizes for i in range(len(text) - n + 1)]
        words: list[str] = self._word.findall(text)
        if self.segment_chinese and not text.isascii() and _HAN.search(text):
            words = [part for word in words for part in _segmented(word)]
        if self.longest == 1:
            return words
        return [" ".join(words[i : i + n]) for n in sizes for i in range(len(words) - n + 1)]

    @cached_property
    def _patterns(self) -> list[re.Pattern[str]]:
        return list(map(compiled, self.stop_patterns))

    @cached_property
    def _word(self) -> re.Pattern[str]:
        if self.delimiters is None:
            return re.compile("[A-Za-z]+")
        delimiters = self.delimiters + _CHINESE_DELIMITERS * self.segment_chinese
        return re.compile(f"[^{re.escape(delimiters)}]+" if delimiters else r"(?s).+")

    @cached_property
    def _stops(self) -> frozenset[str]:
        return frozenset(self.stop_words)


def _segmented(word: str) -> list[str]:
    if not _HAN.search(word):
        return [word]
    import rjieba

    return list(rjieba.cut(word))


@cache
def _stem_function(algorithm: str) -> Callable[[str], str]:
    if algorithm in _LOVINS:
        return cache(_LOVINS[algorithm])
    import snowballstemmer

    if algorithm not in snowballstemmer.algorithms():
        raise _unknown(algorithm, snowballstemmer.algorithms())
    # A stemmer holds the word that it is working on, so threads cannot share one.
    return cache(lambda word: str(snowballstemmer.stemmer(algorithm).stemWord(word)))


def _read_tokenizer(line: str) -> tuple[str | None, int, int, bool]:
    """The delimiters, the fewest and most parts in a term, and whether those are characters."""
    names = "WordTokenizer", "NGramTokenizer", "AlphabeticTokenizer", "CharacterNGramTokenizer"
    name, pairs = _specification(line, names)
    if name == "AlphabeticTokenizer":
        return None, 1, 1, False
    flags = dict(pairs)
    given = flags.get("-delimiters", WEKA_DELIMITERS)
    delimiters = re.sub(r"\\([nrt])", lambda match: _ESCAPES[match[1]], given)
    if name == "WordTokenizer":
        return delimiters, 1, 1, False
    sizes = (flags.get("-min", "1"), flags.get("-max", "3"))
    shortest, longest = (int(size[:3]) if size.isdecimal() else 0 for size in sizes)
    return delimiters, shortest, longest, name == "CharacterNGramTokenizer"


def _read_stemmer(line: str) -> str:
    name, pairs = _specification(line, ("NullStemmer", "SnowballStemmer", *_LOVINS))
    if name == "SnowballStemmer":
        return dict(pairs).get("-S", "porter")
    return name if name in _LOVINS else ""


def _read_stop_list(line: str, depth: int = 1) -> Iterator[tuple[str, bool]]:
    """Each entry, and whether it is a pattern."""
    if line.strip().partition(" ")[0].rpartition(".")[2] == "Rainbow":
        raise PukekoError(
            Message(
                "Pukeko does not have the Rainbow stop list. The nearest is English, which is "
                "shorter, so the figures will differ from Weka's. For any other list, save one "
                "word on each line of a file, and give WordsFromFile -stopwords FILE."
            )
        )
    several = ("MultiStopwords",) if depth < MAX_NESTING else ()
    name, pairs = _specification(
        line, ("Null", "English", "WordsFromFile", "RegExpFromFile", *several)
    )
    if name == "English":
        from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

        yield from ((word, False) for word in sorted(ENGLISH_STOP_WORDS))
    elif name == "MultiStopwords":
        for _flag, inner in pairs:
            yield from _read_stop_list(inner, depth + 1)
    elif name != "Null":
        patterns = name == "RegExpFromFile"
        for entry in list_lines(dict(pairs).get("-stopwords", "")):
            if entry.strip() and entry[0] != "#":
                yield entry.strip() if patterns else entry.strip().lower(), patterns


def list_lines(path: str) -> list[str]:
    """The lines of a file of words, in whatever encoding it was saved."""
    content = files.read_at_most(path, _MAX_LIST_BYTES + 1)
    limits.check_bytes(len(content), _MAX_LIST_BYTES)
    return re.split("\r\n?|\n", text_of(content, Path(path).name))


def _specification(line: str, names: tuple[str, ...]) -> tuple[str, list[tuple[str, str]]]:
    """A class name, with or without its package, and its flags. The first name is the default."""
    full_name, *rest = split_line(line) or names[:1]
    if (name := full_name.rpartition(".")[2]) not in names:
        raise _unknown(name, names)
    rest = [word for word in rest if word != "-D"]  # Weka's switch for debugging
    return name, list(zip(rest[::2], rest[1::2], strict=False))


def _unknown(name: str, known: tuple[str, ...] | list[str]) -> PukekoError:
    return PukekoError(
        Message(
            "Pukeko does not have {name}. Use one of: {known}.", name=name, known=", ".join(known)
        )
    )
