"""Matching what someone typed with the names of schemes. No scheme is imported for it."""

import re
import unicodedata
from collections.abc import Sequence
from difflib import get_close_matches
from functools import cache
from typing import NamedTuple

from algorithms.core.messages import N_, Message
from algorithms.schemes import absent, names

_LONGEST_QUERY = 200
_PATH_SEPARATOR = re.compile(r"\s*(?:->|[>/\\→.])\s*")
# Words that courses add to a name, and that tell no two schemes apart.
_ENDING = re.compile(
    r"(?:算法|方法|模型|分类器|过滤器|分析|法|algorithm|classifier|filter|method|s)$"
)
_SPELLINGS = {"neighbor": "neighbour", "isation": "ization", "ise": "ize", "ï": "i"}


class Names(NamedTuple):
    """All that a scheme or a preset is known by."""

    name: str  # also the command that makes it
    path: str  # Weka's class name; a preset has its scheme's package
    family: str
    chinese: str = ""
    aliases: tuple[str, ...] = ()
    task: str = N_("Other")
    is_rare: bool = False
    place: int = 10_000  # in the list by task

    @property
    def package(self) -> str:
        """As Weka's chooser has it: `classifiers.trees`."""
        return ".".join(self.path.split(".")[1:-1])


def names_of(name: str, path: str, family: str, class_name: str = "") -> Names:
    """An add-on is in no table, and is listed last."""
    listed = _listed().get(class_name) or _listed().get(name) or Names(name, path, family)
    return listed._replace(name=name, path=path, family=family)


def matching(query: str, candidates: Sequence[Names]) -> list[Names]:
    """Those with a name that fits the query, the best first."""
    text, path = _plain(query), _as_path(query)
    ranks = {each: rank for each in candidates if text and (rank := _rank(each, text, path))}
    return sorted(ranks, key=lambda each: (ranks[each], _commonness(each), each.place))


def is_called(query: str, candidate: Names) -> bool:
    """Whether the query is one of its names, and not only a part of one."""
    return 0 < _rank(candidate, _plain(query), _as_path(query)) <= 4


def misspelt(query: str, candidates: Sequence[Names]) -> list[Names]:
    by_spelling = {
        _plain(each): candidate
        for candidate in reversed(candidates)
        for each in (*candidate.aliases, candidate.name)
    }
    close = get_close_matches(_plain(_last_part(query)), by_spelling, 3)
    return list(dict.fromkeys(by_spelling[each] for each in close))


def tool_note(query: str) -> Message | None:
    """Where to find it, if the query names a tool that is no scheme."""
    wanted = {_plain(query), _plain(_last_part(query))}
    for place, tools in absent.ELSEWHERE.items():
        for name in tools.split(", "):
            if {_plain(name), _plain(name + "s")} & wanted:
                return Message(place, name=name)
    return None


def absence(query: str) -> tuple[Message, str | None] | None:
    """If the query names something of Weka's that Pukeko lacks: so much, and the nearest scheme."""
    parts = _as_path(query).split(".")
    wanted = {_plain(query), _plain(parts[-1]), _plain("".join(parts[-2:]))}
    if "datagenerators" in parts:
        wanted = {"datagenerator"}
    for instead, lacking in (absent.SCHEMES | absent.TOOLS).items():
        for name in lacking.split():
            if _plain(name) not in wanted:
                continue
            if instead in absent.TOOLS:
                said = Message("Pukeko has no {name}. {advice}", name=name, advice=Message(instead))
                return said, None
            said = Message(
                "Pukeko has no {name}. The nearest is {other}.", name=name, other=instead
            )
            return said, instead
    return None


def _rank(candidate: Names, text: str, path: str) -> int:
    """From 1, the best; 0 if it does not fit."""
    name, aliases = _plain(candidate.name), [_plain(each) for each in candidate.aliases]
    full_path, stem = f".{candidate.path.lower()}.", _ENDING.sub("", text) or text
    tests = (
        text == name,
        full_path.endswith(f".{path}."),
        text in aliases,
        stem in (_ENDING.sub("", each) for each in (name, *aliases)),
        name.startswith(text),
        any(alias.startswith(text) for alias in aliases),
        text in name,
        any(text in alias for alias in aliases if not alias.isascii() or len(text) > 3),
        f".{path}." in full_path,
    )
    if any(tests):
        return tests.index(True) + 1
    # A phrase with a name in it, as in "k-means clustering": the longer that name, the better.
    within = [len(each) for each in (name, *aliases) if each in text and len(each.encode()) > 2]
    share = max(within, default=0) / len(text)
    return 0 if share < 0.4 or "." in path else 100 - round(50 * share)


def _commonness(candidate: Names) -> tuple[bool, bool]:
    return candidate.name not in names.COMMON, candidate.is_rare


def _plain(text: str) -> str:
    text = unicodedata.normalize("NFKC", text[:_LONGEST_QUERY]).lower()
    for spelling, usual in _SPELLINGS.items():
        text = text.replace(spelling, usual)
    return re.sub(r"[^\w*]|_", "", text)


def _as_path(query: str) -> str:
    """A handout writes `trees.J48` as "trees > J48" too."""
    return _PATH_SEPARATOR.sub(".", query[:_LONGEST_QUERY].strip()).strip(".").lower()


def _last_part(query: str) -> str:
    return _as_path(query).rpartition(".")[2]


@cache
def _listed() -> dict[str, Names]:
    found: dict[str, Names] = {}
    for task in names.TASKS:
        for name, line in (task.usual | task.rare).items():
            aliases = tuple(line.split(", "))
            is_rare = name in task.rare
            found[name] = Names(name, "", "", aliases[0], aliases, task.title, is_rare, len(found))
    return found
