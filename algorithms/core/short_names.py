"""Long names made short, keeping what tells each from the others beside it."""

import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from functools import cached_property
from itertools import chain, groupby, islice
from os.path import commonprefix
from typing import TypeAlias

Measure: TypeAlias = Callable[[str], float]

_MOST_NAMES, _LONGEST = 2000, 1000  # beyond these, names are not compared
_NUMBER = re.compile(r"\D{0,4}\d[\d._]*\W? ?")  # as in "4、" and "Q4. "
_ANSWER = re.compile(r"(.+?)( ?[<>!]?= ?)([^=]+)", re.DOTALL)
_WORD_BEFORE = re.compile(r"[A-Za-z0-9.]{0,12}\Z")
_ANSWER_SHARE = 0.75  # of the room, where the question needs the rest


class ShortNames:
    """For names that are shown together. They are read only when one is too long."""

    def __init__(self, names: Iterable[str] = ()) -> None:
        self._given = names

    def fitted(self, name: str, room: float, measure: Measure = len) -> str:
        """No wider than `room`, with "…" for each part left out.

        In `question=answer` the answer has first call on the room.
        """
        if len(name) <= _LONGEST and measure(name) <= room:
            return name
        questions, answers = self._parts
        if not (parts := _ANSWER.fullmatch(name := _bounded(name))):
            return _cut(name, questions, room, measure)
        question, sign, answer = parts.groups()
        share = max(room * _ANSWER_SHARE, room - measure(question)) - measure(sign)
        ending = sign + _cut(answer, answers, share, measure)
        return _cut(question, questions, room, lambda part: measure(part + ending)) + ending

    @cached_property
    def _parts(self) -> tuple[list[str], list[str]]:
        """The questions without their numbers, and the answers; each sorted."""
        questions, answers = set(), set()
        for name in map(_bounded, islice(self._given, _MOST_NAMES)):
            parts = _ANSWER.fullmatch(name)
            questions.add(_numbered(parts[1] if parts else name)[1])
            answers.add(_numbered(parts[3] if parts else "")[1])
        return sorted(questions), sorted(answers)


def short_name(name: str, length: int) -> str:
    """A name on its own, in at most `length` characters: it loses its middle."""
    return ShortNames().fitted(name, length)


def short_names(names: Iterable[str], room: float, measure: Measure = len) -> list[str]:
    """Those that come out alike lose all that they share; if that fails, they are numbered."""
    listed = list(names)
    together = ShortNames(listed)
    short = {name: together.fitted(name, room, measure) for name in listed}
    for group in _alike(short):
        shared = min(_shared(group), min(map(len, group)) - 1)
        rests = {name: "…" * (shared > 0) + name[shared:] for name in group}
        apart = ShortNames(rests.values())
        short |= {name: apart.fitted(rest, room, measure) for name, rest in rests.items()}
    places = {name: place for place, name in enumerate(short, 1)}
    for name in chain.from_iterable(_alike(short)):
        number = f"({places[name]})"
        short[name] = together.fitted(name, room - measure(number), measure) + number
    return [short[name] for name in listed]


def _alike(short: dict[str, str]) -> list[list[str]]:
    """The groups of names that were shortened to one text."""
    counts, groups = Counter(short.values()), defaultdict(list)
    for name, text in short.items():
        if text != name and counts[text] > 1:
            groups[text].append(name)
    return list(groups.values())


def conditions(text: str) -> list[str]:
    """The items of a rule's side, such as "a=1, b=2". Any other text is one item."""
    items: list[str] = []
    for piece in text.split(", "):
        if items and "=" not in items[-1]:
            items[-1] += ", " + piece
        else:
            items.append(piece)
    if len(items) > 1 and "=" not in items[-1]:
        items[-2:] = [", ".join(items[-2:])]
    return items


def _bounded(name: str) -> str:
    half = _LONGEST // 2
    return name if len(name) <= _LONGEST else f"{name[: half - 1]}…{name[-half:]}"


def _numbered(name: str) -> tuple[int, str]:
    """The length of a question's number, and its words."""
    number = _NUMBER.match(name)
    start = number.end() if number and number.end() <= 8 else 0
    return start, name[start:]


def _cut(name: str, others: list[str], room: float, measure: Measure) -> str:
    if len(name) <= 2 or measure(name) <= room:
        return name
    order = _by_importance(name, others)

    def spelled(count: int) -> str:
        kept = set(order[:count])
        runs = (
            (is_kept, "".join(name[place] for place in run))
            for is_kept, run in groupby(range(len(name)), kept.__contains__)
        )
        text = "".join(run if is_kept or len(run) == 1 else "…" for is_kept, run in runs)
        return re.sub("…+", "…", text)  # a name may have been shortened before

    too_many = bisect_left(range(len(name)), True, 1, key=lambda n: measure(spelled(n)) > room)
    return spelled(max(too_many - 1, 1))


def _by_importance(name: str, others: list[str]) -> list[int]:
    """The places of its characters: the differences first, the number, then what is near those."""
    start, words = _numbered(name)
    forks = [start + fork for fork in _forks(words, others)]
    late = [fork for fork in forks if fork > start + 3]
    word_starts = [fork - len(_word_before(name, fork)) for fork in late]

    def cost(place: int) -> float:
        if place < start:
            return -2
        if place in forks:
            return -1
        costs = [(place - start) * (2 if late else 1) + 0.5 * bool(late)]
        costs += [place - first if place >= first else 5 * (first - place) for first in word_starts]
        return min(*costs, (len(name) - place) * 8 + 8 if late else len(name) - place - 0.5)

    return sorted(range(len(name)), key=cost)


def _word_before(name: str, place: int) -> str:
    found = _WORD_BEFORE.search(name, max(place - 12, 0), place)
    return found[0] if found else ""


def _shared(names: list[str]) -> int:
    return len(commonprefix(names))  # noqa: RUF071


def _forks(words: str, others: list[str]) -> list[int]:
    """Each place at which some of the sorted `others` first differ from `words`."""
    forks: list[int] = []
    low, high = 0, len(others)
    while low < high:
        shared = _shared([words, others[low], others[high - 1]])
        if shared == len(words):
            return forks + [shared - 1] * (others[high - 1] != words)
        forks.append(shared)
        stem = words[: shared + 1]
        low = bisect_left(others, stem, low, high)
        high = bisect_left(others, True, low, high, key=lambda other: not other.startswith(stem))
    return forks
