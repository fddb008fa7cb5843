"""Weka's dictionary file: `word,texts with it` on each line, under up to two lines of @@@."""

import math
import re
from typing import NamedTuple

import numpy as np

from algorithms.core import files
from algorithms.core.arrays import Floats
from algorithms.core.formats import shortest
from algorithms.core.messages import Message, PukekoError
from algorithms.filters.text.tokenizer import list_lines

_FIRST = "@@@numDocs="
_HEADING = re.compile(r"@@@(numDocs=)?(\d{1,20}(?:\.\d+)?(?:E-?\d{1,2})?)@@@")
_COUNTED = re.compile(r"(.+)[,，] *(\d{1,15})\s*")


class Dictionary(NamedTuple):
    words: tuple[str, ...]
    holders: Floats  # NaN where the file does not say
    texts: int
    mean_length: float

    @classmethod
    def load(cls, path: str, *, idf: bool, lengths: bool) -> "Dictionary":
        """It must have the counts if `idf` is wanted, and the mean length if `lengths` is."""
        if not path:
            raise PukekoError(Message("Name a file of words, with -dictionary."))
        holders, texts, mean_length = dict[str, float](), 0, 0.0
        for line in filter(str.strip, list_lines(path)):
            if counted := _COUNTED.fullmatch(line):
                holders[counted[1]] = float(counted[2]) or math.nan
            elif not (heading := _HEADING.fullmatch(line.strip())):
                holders[line.strip()] = math.nan
            elif heading[1]:
                texts = int(float(heading[2]))
            else:
                mean_length = float(heading[2])
        counts = np.array(list(holders.values()), dtype=np.float64)
        if (idf and (not texts or np.isnan(counts).any())) or (lengths and not mean_length):
            raise PukekoError(
                Message(
                    "{name} lacks the figures for IDF or for scaling. Save it with "
                    "StringToWordVector, under the same settings.",
                    name=files.file_name(path),
                )
            )
        return cls(tuple(holders), counts, texts, mean_length)

    def save(self, path: str) -> None:
        """Someone else's lesson may name any file, so only a dictionary is replaced."""
        target = files.permitted_path(path)
        if target.exists() and not list_lines(path)[0].startswith(_FIRST):
            raise PukekoError(
                Message("{name} is not a dictionary, so it was not replaced.", name=target.name)
            )
        lines = [f"{_FIRST}{self.texts}@@@"]
        if self.mean_length:
            lines.append(f"@@@{shortest(self.mean_length)}@@@")
        lines += (
            f"{word},{count:.0f}" for word, count in zip(self.words, self.holders, strict=True)
        )
        with files.replacing(target) as file:
            file.write("\n".join([*lines, ""]).encode("utf-8", "replace"))
