"""Every scheme by its Weka name. A module is imported only when its scheme is wanted.

Ours are in `listing`. Another distribution adds a list of `Entry` through the
`pukeko.schemes` entry point.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING

from algorithms.core.messages import N_, Message, PukekoError
from algorithms.schemes import listing

if TYPE_CHECKING:
    from algorithms.schemes.name_search import Names
    from algorithms.schemes.scheme import Scheme

Families = str | tuple[str, ...] | None  # None is any


@dataclass(frozen=True)
class Preset:
    """A named set of options, which runs and is chosen like a scheme of its own."""

    name: str
    options: str
    summary: str


@dataclass(frozen=True)
class Entry:
    """One scheme of the catalogue, which is imported only by `load`."""

    family: str
    full_name: str  # Weka's class name; ours begin with "pukeko."
    target: str  # "module:Class"
    presets: tuple[Preset, ...] = ()

    @property
    def name(self) -> str:
        return self.full_name.rpartition(".")[2]

    @property
    def class_name(self) -> str:
        return self.target.partition(":")[2]

    def load(self) -> type["Scheme"]:
        module = import_module(self.target.partition(":")[0])
        scheme: type[Scheme] = getattr(module, self.class_name)
        return scheme


def entries(family: Families = None) -> Iterator[Entry]:
    """Our own schemes first, so that finding one never pays for the search for add-ons."""
    wanted = (family,) if isinstance(family, str) else family
    for listed in (_own_entries, _added_entries):
        yield from (entry for entry in listed() if not wanted or entry.family in wanted)


def find(name: str, family: Families = None) -> tuple[Entry, Preset | None]:
    """Look up a full name, any dotted tail of one, or a preset, in any letter case."""
    wanted = name.lower().removeprefix(".")
    for entry in entries(family):
        if f".{entry.full_name.lower()}".endswith(f".{wanted}"):
            return entry, None
        if wanted == entry.class_name.lower():
            return entry, None
        for preset in entry.presets:
            if wanted == preset.name.lower():
                return entry, preset
    raise PukekoError(_not_found(name, family))


@cache
def named(family: Families = None) -> tuple["Names", ...]:
    """Every scheme and preset, with all that it is called."""
    from algorithms.schemes.name_search import names_of

    found: dict[str, Names] = {}
    for entry in entries(family):
        name = entry.class_name if entry.name in found else entry.name
        found[name] = names_of(name, entry.full_name, entry.family, entry.class_name)
        for preset in entry.presets:
            path = entry.full_name.removesuffix(entry.name) + preset.name
            found[preset.name] = names_of(preset.name, path, entry.family)
    return tuple(found.values())


def _not_found(name: str, family: Families) -> Message:
    from algorithms.schemes.name_search import absence, matching, misspelt, tool_note

    if family and any(name.lower().removeprefix(".") == each.name.lower() for each in entries()):
        return Message("{name} is another kind of scheme, and cannot go here.", name=name)
    if lacking := absence(name):
        return lacking[0]
    if place := tool_note(name):
        return place
    if close := matching(name, named(family)) or misspelt(name, named(family)):
        template = N_("There is no scheme {name} here. Did you mean {other}?")
        return Message(template, name=name, other=close[0].name)
    return Message("There is no scheme {name} here.", name=name)


def cannot_run_alone(name: str) -> PukekoError:
    return PukekoError(
        Message("{name} is an option of other schemes and does not run alone.", name=name)
    )


def entry_of(scheme: type["Scheme"]) -> Entry | None:
    """None for a scheme that a script defines for itself."""
    target = f"{scheme.__module__}:{scheme.__name__}"
    return next((entry for entry in entries() if entry.target == target), None)


@cache
def _own_entries() -> list[Entry]:
    found = []
    for family, package, targets in listing.SCHEMES:
        for target in targets:
            name = target.partition(":")[2]
            full_name = f"{package}.{listing.WEKA_NAMES.get(name, name)}"
            presets = tuple(Preset(*each) for each in listing.PRESETS.get(name, ()))
            found.append(Entry(family, full_name, target, presets))
    return found


@cache
def _added_entries() -> list[Entry]:
    from importlib.metadata import entry_points

    return [entry for point in entry_points(group="pukeko.schemes") for entry in point.load()]
