"""Schemes in words: an option's description, and a search in English or Chinese."""

from dataclasses import dataclass
from functools import cache

from algorithms.core.languages import CHINESE, translations
from algorithms.core.messages import _
from algorithms.core.stored import Choice
from algorithms.schemes import catalogue
from algorithms.schemes.command_line import value_text
from algorithms.schemes.options import Role, Setting
from algorithms.schemes.scheme import Scheme

_PLACEHOLDERS = {Role.ATTRIBUTES: "RANGE", Role.ATTRIBUTE: "POSITION", Role.FILE: "FILE"}


def describe(setting: Setting) -> tuple[str, str]:
    """Return how the option is written, and what it does."""
    option = setting.option
    sentences = [_(option.help).rstrip(".。") + _(".")]
    if setting.kind is bool:
        if setting.default:
            sentences.append(_("On by default; the flag turns it off."))
        return option.flag, " ".join(sentences)
    if issubclass(setting.kind, Choice):
        choices = (
            choice.value if choice.value == choice.label else f"{choice.value} = {_(choice.label)}"
            for choice in setting.kind
        )
        sentences.append(_("One of: {choices}.", choices="; ".join(choices)))
    if setting.repeated:
        sentences.append(_("Can be given several times."))
    elif setting.default not in (None, ""):
        sentences.append(_("Default: {value}.", value=value_text(setting.default, brief=True)))
    return f"{option.flag} {_placeholder(setting)}", " ".join(sentences)


def _placeholder(setting: Setting) -> str:
    if issubclass(setting.kind, Scheme):
        return "SCHEME -- OPTIONS" if setting.option.trailing else '"SCHEME OPTIONS"'
    if issubclass(setting.kind, Choice):
        return "CHOICE"
    if setting.kind in (int, float):
        return "NUMBER"
    return _PLACEHOLDERS.get(setting.option.role, "TEXT")


@dataclass(frozen=True)
class SearchHit:
    """A scheme or a preset. Its name is also the command that makes it."""

    name: str
    group: str  # the package in Weka's chooser: "trees", "unsupervised.attribute"
    summary: str
    words: str


def search(family: catalogue.Families, query: str = "") -> list[SearchHit]:
    """Those that hold every word of the query, with matches in the name first."""
    terms = query.lower().split()
    found = [each for each in searchable(family) if all(term in each.words for term in terms)]
    if not terms:
        return found
    return sorted(found, key=lambda each: _rank(each.name.lower(), terms[0]))


@cache
def searchable(family: catalogue.Families) -> tuple[SearchHit, ...]:
    found = []
    for entry in catalogue.entries(family):
        scheme = entry.load()
        name = entry.name if catalogue.find(entry.name, family)[0] is entry else entry.class_name
        group = ".".join(entry.full_name.split(".")[2:-1]) or entry.family
        named = [(name, scheme.summary), *((p.name, p.summary) for p in entry.presets)]
        for title, summary in named:
            english = [text for text in (summary, scheme.help) if text]
            chinese = map(translations(CHINESE).gettext, english)
            words = " ".join([title, entry.full_name, *english, *chinese]).lower()
            found.append(SearchHit(title, group, summary, words))
    groups = list(dict.fromkeys(each.group for each in found))
    return tuple(sorted(found, key=lambda each: groups.index(each.group)))


def _rank(name: str, term: str) -> tuple[bool, ...]:
    return name != term, not name.startswith(term), term not in name
