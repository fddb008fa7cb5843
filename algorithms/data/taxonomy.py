"""A taxonomy of goods, typed or read from a file."""

import csv
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path

from algorithms.core.files import read_at_most
from algorithms.core.messages import Message, PukekoError
from algorithms.data import notes
from algorithms.data.decoding import text_of

MAX_DEPTH = 20
MAX_FILE_BYTES = 20_000_000

_ENTRY_END = re.compile("[;；\n]")
_ARROW = re.compile("-?[>＞]|→")
_COMMA = re.compile("[,，、]")


@dataclass(eq=False)
class Category:
    path: tuple[str, ...]  # from the top
    children: dict[str, "Category"] = field(default_factory=dict)

    @property
    def name(self) -> str:
        return self.path[-1]


def typed_paths(text: str) -> list[list[str]]:
    """`food > milk > skim, whole; food > bread`: the last level may list several names."""
    paths = []
    for entry in _ENTRY_END.split(text):
        if entry.strip() and not entry.lstrip().startswith(("#", "%")):
            *above, last = name_path(entry) or [""]
            if not above:
                raise PukekoError(
                    Message(
                        "“{entry}” in the taxonomy needs a > between a category and what it holds.",
                        entry=entry.strip()[:100],
                    )
                )
            paths += [[*above, name.strip()] for name in _COMMA.split(last) if name.strip()]
    return _from_the_top(paths)


def file_paths(name: str) -> list[list[str]]:
    """Typed lines, or a CSV file with a column for each level, the most general first."""
    content = read_at_most(name, MAX_FILE_BYTES + 1)
    unreadable = PukekoError(
        Message("{path} is not a taxonomy: give a text or CSV file of up to 20 MB.", path=name)
    )
    if len(content) > MAX_FILE_BYTES or content.startswith(b"PK\x03\x04"):
        raise unreadable
    try:
        text = text_of(content, Path(name).name)
    except PukekoError:
        raise unreadable from None
    lines = [line for line in text.split("\n") if line.strip() and line.lstrip()[0] not in "#%"]
    if not lines:
        raise PukekoError(Message("{path} is empty.", path=name))
    if _ARROW.search(lines[0]):
        return typed_paths(text)
    try:
        rows = list(csv.reader(lines, delimiter=max(",\t;，", key="".join(lines[:20]).count)))
    except csv.Error:
        raise unreadable from None
    if len(set(map(len, rows))) > 1 or not all(map(all, rows)):
        return rows
    # In a full table the more general column is the one with fewer names, wherever it stands.
    given = list(zip(*rows, strict=True))
    columns = sorted(given, key=lambda column: len(set(column)))
    if columns != given:
        note = Message("The column with the fewest names is taken as the top of the taxonomy.")
        notes.tell(Path(name).name, [note])
    return [list(path) for path in zip(*columns, strict=True)]


def build_taxonomy(paths: Iterable[list[str]]) -> Category:
    """The root above the top categories."""
    root = Category(())
    for path in paths:
        if len(path) > MAX_DEPTH:
            raise _too_deep()
        node = root
        for name in filter(None, map(str.strip, path)):
            node = node.children.setdefault(plain(name), Category((*node.path, name)))
    return root


def walk(root: Category) -> Iterator[tuple[Category, int]]:
    """Each node below the root with its depth, a parent just before its own children."""
    pending = list(reversed(root.children.values()))
    while pending:
        node = pending.pop()
        yield node, len(node.path)
        pending += reversed(node.children.values())


def plain(name: str) -> str:
    """Letter case, letter width and spacing do not tell two names apart."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def name_path(text: str) -> list[str]:
    return [name for name in map(str.strip, _ARROW.split(text)) if name]


def _from_the_top(paths: list[list[str]]) -> list[list[str]]:
    """`food > milk; milk > skim`: a path may start at a name that another path reaches."""
    parents: dict[str, dict[str, str]] = defaultdict(dict)
    for path in paths:
        for parent, name in pairwise(path):
            if plain(name) not in (plain(path[0]), plain(parent)):
                parents[plain(name)].setdefault(plain(parent), parent)
    for path in paths:
        while above := parents.get(plain(path[0])):
            if len(above) > 1:
                raise PukekoError(
                    Message(
                        "The taxonomy has {name} in several places. Write its path from the top.",
                        name=path[0],
                    )
                )
            if len(path) > MAX_DEPTH:
                raise _too_deep()
            path.insert(0, *above.values())
    return paths


def _too_deep() -> PukekoError:
    return PukekoError(
        Message("The taxonomy goes round in a circle, or has over {limit} levels.", limit=MAX_DEPTH)
    )
