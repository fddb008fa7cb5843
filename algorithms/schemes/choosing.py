"""What Choose lists: the schemes by task or by Weka's path, and a search in English or Chinese."""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from typing import NamedTuple

from algorithms.core.languages import CHINESE, current_language, translations
from algorithms.core.messages import N_, Message, PukekoError
from algorithms.schemes import catalogue, names
from algorithms.schemes.command_line import full_name, parse_pasted, parse_scheme, short_line
from algorithms.schemes.name_search import Names, absence, is_called, matching, misspelt, tool_note
from algorithms.schemes.options import settings_of

_FEW = 12  # So short a list needs no section for its common schemes.
_FLAG = re.compile(r"\s[-–]\w")  # Word turns a handout's hyphen into a dash
_TABS = {  # under their names in Weka, in every language
    "filter": "Preprocess",
    "classifier": "Classify",
    "clusterer": "Cluster",
    "outlier": "Cluster",
    "associator": "Associate",
    "evaluator": "Select attributes",
    "search": "Select attributes",
}


class Found(NamedTuple):
    schemes: list[Names]
    note: Message | None = None  # where the thing asked for is, or that Pukeko lacks it


def by_task(family: catalogue.Families, with_rare: bool = False) -> dict[str, list[Names]]:
    listed = sorted(catalogue.named(family), key=lambda each: each.place)
    common = [each for name in names.COMMON for each in listed if each.name == name]
    sections = {N_("Most used"): common} if common and len(listed) > _FEW else {}
    for each in listed:
        if with_rare or not each.is_rare:
            sections.setdefault(each.task, []).append(each)
    return sections


def by_path(family: catalogue.Families) -> dict[str, list[Names]]:
    """As in Weka's own chooser: packages, and the schemes in each, in alphabetical order."""
    sections: dict[str, list[Names]] = {}
    for each in sorted(catalogue.named(family), key=lambda e: (e.package, e.name.lower())):
        sections.setdefault(each.package, []).append(each)
    return sections


def title(scheme: Names) -> str:
    in_chinese = scheme.chinese and current_language() == CHINESE
    return f"{scheme.name}  ·  {scheme.chinese}" if in_chinese else scheme.name


def summary(scheme: Names) -> str:
    entry, preset = catalogue.find(scheme.name.split()[0], scheme.family)
    return (preset or entry.load()).summary


def search(family: catalogue.Families, query: str) -> Found:
    """Matches in a name come first, then schemes whose help holds every word of the query."""
    if _FLAG.search(query):
        return _pasted(family, query)
    listed = catalogue.named(family)
    found, note = matching(query, listed), tool_note(query)
    if not note and not (found and is_called(query, found[0])):
        if lacking := absence(query):
            return Found([each for each in listed if each.name == lacking[1]], lacking[0])
        others = matching(query, catalogue.named(None))
        if others and (not found or is_called(query, others[0])):
            found, note = [*_taking(others[0], family), *found], _whereabouts(others[0])
    terms = query.lower().split()
    found += [each for each in listed if all(term in _words(each) for term in terms)]
    return Found(list(dict.fromkeys(found)) or ([] if note else misspelt(query, listed)), note)


def _pasted(family: catalogue.Families, line: str) -> Found:
    """A command line is offered whole, since its name alone would run with the defaults."""
    try:
        scheme = parse_pasted(line, *((family,) if isinstance(family, str) else family or ()))
    except PukekoError as error:
        return Found([], error.message)
    return Found([Names(short_line(scheme), full_name(scheme), scheme.family)])


def _whereabouts(scheme: Names) -> Message:
    if tab := _TABS.get(scheme.family):
        return Message("{name} is on the {tab} tab.", name=scheme.name, tab=tab)
    return Message("{name} is an option of other schemes.", name=scheme.name)


def _taking(part: Names, family: catalogue.Families) -> Iterator[Names]:
    """The schemes here that take a distance or a kernel, each set to use this one."""
    if part.family in _TABS:
        return
    for scheme in sorted(catalogue.named(family), key=lambda each: each.place):
        for setting in settings_of(catalogue.find(scheme.name, family)[0].load()):
            if getattr(setting.kind, "family", None) == part.family:
                line = f"{scheme.name} {setting.option.flag} {part.name}"
                with suppress(PukekoError):
                    parse_scheme(line, scheme.family)
                    yield scheme._replace(name=line)


@cache
def _words(scheme: Names) -> str:
    help_text = catalogue.find(scheme.name, scheme.family)[0].load().help
    english = [text for text in (summary(scheme), help_text) if text]
    chinese = map(translations(CHINESE).gettext, english)
    return " ".join([scheme.path, *scheme.aliases, *english, *chinese]).lower()
