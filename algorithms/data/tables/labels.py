"""Labels that may be one word typed in several ways, and labels that may mean no value."""

import re
import unicodedata
from collections import Counter, defaultdict
from dataclasses import replace

import numpy as np

from algorithms.core.messages import Message, Translatable
from algorithms.data.reading import ReadChoices
from algorithms.data.tables import cells
from algorithms.data.tables.remarks import Remarks, excerpt

_ANSWERS = frozenset({"yes", "no", "true", "false"})
_BLANK_IN_CHINESE = re.compile(r"(?<=[一-鿿]) (?=[一-鿿])")
_FEW_LABELS = 1_000


class Labeller:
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
