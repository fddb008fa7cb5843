"""From a text to its words, by the tokenizer, stop words and stemmer that Weka's options name."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

from algorithms.core.files import cannot_open, readable
from algorithms.core.messages import Message, PukekoError
from algorithms.core.stored import Stored
from algorithms.data import limits
from algorithms.data.decoding import text_of
from algorithms.schemes.command_line import split_line

WEKA_DELIMITERS = " \r\n\t.,;:'\"()?!"
MAX_GRAM = 10

_CHINESE_DELIMITERS = "，。、；：？！“”‘’（）《》〈〉【】「」『』…—\u3000"
_HAN = re.compile("[\u3400-\u9fff\U00020000-\U0002fa1f]")
_ESCAPES = {"n": "\n", "r": "\r", "t": "\t"}
_MOST_STOP_BYTES = 10_000_000


@dataclass(frozen=True, eq=False)
class WordSplitter(Stored, tag="stringtowordvector.tokenizer/1"):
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
        return list(map(_stemming(self.stemmer), words)) if self.stemmer else words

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
def _stemming(algorithm: str) -> Callable[[str], str]:
    import snowballstemmer

    if algorithm not in snowballstemmer.algorithms():
        raise _unknown(algorithm, snowballstemmer.algorithms())
    # A stemmer holds the word that it is working on, so threads cannot share one.
    return cache(lambda word: str(snowballstemmer.stemmer(algorithm).stemWord(word)))


def read_tokenizer(line: str) -> tuple[str | None, int, int]:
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


def read_stemmer(line: str) -> str:
    name, flags = _specification(line, ("NullStemmer", "SnowballStemmer"))
    return flags.get("-S", "porter") if name == "SnowballStemmer" else ""


def read_stop_words(line: str) -> tuple[str, ...]:
    name, flags = _specification(line, ("Null", "English", "WordsFromFile"))
    if name == "English":
        from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

        return tuple(sorted(ENGLISH_STOP_WORDS))
    if name == "Null":
        return ()
    path = flags.get("-stopwords", "")
    try:
        with readable(path).open("rb") as file:
            content = file.read(_MOST_STOP_BYTES + 1)
    except OSError as error:
        raise cannot_open(path, error) from error
    limits.check_bytes(len(content), _MOST_STOP_BYTES)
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
