"""Labels that a saved model must not reveal.

Each is replaced by a salted hash, in the model and in new rows alike, so no prediction changes.
"""

import hashlib
import re
import secrets
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice
from typing import Any, TypeVar

from algorithms.core.rewriting import contents, rewritten
from algorithms.core.stored import Stored
from algorithms.data.attribute import Attribute, Kind
from algorithms.data.dataset import Dataset

_Root = TypeVar("_Root")

# Where a label may lie in a name that a filter made: town=a,b, town: a or 0.7town=a+0.3age...
_NAME_END = re.compile("[=：]|: ")
_LABEL_START = re.compile(f",|{_NAME_END.pattern}")
_LABEL_END = re.compile(r"(?=[-+=,]|\.\.\.|\Z)")
_MOST_SIGNS_IN_LABEL = 10
_JOINT = re.compile("(_or_|_x_)")  # in a label that a filter made from several


@dataclass(frozen=True, eq=False)
class WithheldLabels(Stored, tag="predictor.withheld-labels/1"):
    salt: str
    hashes: tuple[str, ...]

    def applied_to(self, rows: Dataset, header: Dataset) -> Dataset:
        """New rows with these labels spelled as in the model, whose raw columns are `header`."""
        from algorithms.filters.attributes.conversions import CellsAsStrings

        for each in header.attributes:
            if each.name in rows.names and not self._known.isdisjoint(each.labels):
                place = rows.index_of(each.name)
                if rows.attributes[place].is_numeric:  # codes, read as numbers in this file
                    rows = rows.with_column(place, *CellsAsStrings(place).outputs(rows)[0])
        attributes = (
            replace(
                each,
                name=each.name if each.name in header.names else _renamed(each.name, self._spelled),
                labels=tuple(_relabelled(label, self._spelled) for label in each.labels),
            )
            for each in rows.attributes
        )
        return replace(rows, attributes=tuple(attributes))

    def left_out_of(self, header: Dataset) -> Dataset:
        """The header without them. A column that has no other labels takes any text."""

        def shown(attribute: Attribute) -> Attribute:
            if self._known.isdisjoint(attribute.labels):
                return attribute
            labels = tuple(label for label in attribute.labels if label not in self._known)
            return replace(attribute, labels=labels, kind=attribute.kind if labels else Kind.STRING)

        return replace(header, attributes=tuple(map(shown, header.attributes)))

    @cached_property
    def _known(self) -> frozenset[str]:
        return frozenset(self.hashes)

    def _spelled(self, text: str) -> str:
        return hashed if (hashed := _hashed(text, self.salt)) in self._known else text


def withhold(root: _Root, labels: set[str]) -> tuple[_Root, WithheldLabels | None]:
    """Replace the labels wherever `root` holds them: alone, in names, and in option lines."""
    salt, hashes = secrets.token_hex(16), dict[str, str]()

    def spelled(text: str) -> str:
        if text in labels and text not in hashes:
            hashes[text] = _hashed(text, salt)
        return hashes.get(text, text)

    everything = list(contents(root))
    attributes = [each for each in everything if isinstance(each, Attribute)]
    names = {each.name for each in attributes}
    other_labels = {label for each in attributes for label in each.labels} - labels
    texts = {each for each in everything if isinstance(each, str)} - names - other_labels - labels
    mention = _mention(labels, "\n".join(texts))

    def change(value: Any) -> Any:
        if not isinstance(value, str):
            return value
        if value in other_labels:
            return value if (new := _relabelled(value, spelled)) == value else new
        new = _renamed(value, spelled)
        if mention and value in texts:
            new = mention.sub(lambda match: spelled(match[0]), new)
        return value if new == value else new

    changed = rewritten(root, change)
    return changed, WithheldLabels(salt, tuple(sorted(hashes.values()))) if hashes else None


def _mention(labels: set[str], text: str) -> re.Pattern[str] | None:
    """Finds the labels as whole words. A number in an option line is seldom a label."""
    found = [label for label in labels if not label.isdecimal() and label in text]
    words = "|".join(map(re.escape, sorted(found, key=len, reverse=True)))
    return re.compile(rf"(?<![\w.-])(?:{words})(?![\w.-])") if found else None


def _relabelled(label: str, spelled: Callable[[str], str]) -> str:
    if (whole := spelled(label)) != label or not _JOINT.search(label):
        return whole
    return "".join(map(spelled, _JOINT.split(label)))


def _renamed(name: str, spelled: Callable[[str], str]) -> str:
    """A name that is a label, or that a filter made from a column and its labels."""
    if (whole := spelled(name)) != name:
        return whole
    parts, done = [], 0
    for start in (x.end() for x in _LABEL_START.finditer(name)) if _NAME_END.search(name) else ():
        ends = islice(_LABEL_END.finditer(name, start), _MOST_SIGNS_IN_LABEL + 1)
        texts = [name[start : end.start()] for end in ends if start >= done]
        if label := next((text for text in reversed(texts) if spelled(text) != text), ""):
            parts += [name[done:start], spelled(label)]
            done = start + len(label)
    return "".join([*parts, name[done:]])


def _hashed(text: str, salt: str) -> str:
    digest = hashlib.blake2b(f"{salt}{text}".encode(errors="surrogatepass"), digest_size=8)
    return f"withheld_{digest.hexdigest()}"
