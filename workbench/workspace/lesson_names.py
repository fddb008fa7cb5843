"""The `[zh.names]` table of a lesson's file: its attributes and labels in another language."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from algorithms.core.messages import Message, PukekoError
from algorithms.data.attribute import Attribute
from algorithms.data.dataset import Dataset


def translated_names(settings: Mapping[str, Any]) -> dict[str, dict[str, str]]:
    """By language."""
    found = {
        language: words["names"]
        for language, words in settings.items()
        if isinstance(words, dict) and "names" in words and language != "exercise"
    }
    for names in found.values():
        if not isinstance(names, dict) or not all(isinstance(x, str) and x for x in names.values()):
            raise PukekoError(
                Message("The setting {name} has the wrong kind of value.", name="names")
            )
    return found


def synonyms(languages: Mapping[str, Mapping[str, str]]) -> tuple[tuple[str, ...], ...]:
    spellings: dict[str, list[str]] = {}
    for names in languages.values():
        for name, translation in names.items():
            spellings.setdefault(name, [name]).append(translation)
    return tuple(map(tuple, spellings.values()))


def renamed(data: Dataset, names: Mapping[str, str]) -> Dataset:
    """The cells stay as they are, so a student's version is the same in any language."""
    if not names:
        return data

    def translated(attribute: Attribute) -> Attribute:
        name = names.get(attribute.name, attribute.name)
        labels = tuple(names.get(label, label) for label in attribute.labels)
        if len(set(labels)) < len(set(attribute.labels)):
            raise PukekoError(Message("Two labels of {name} have one translation.", name=name))
        return replace(attribute, name=name, labels=labels)

    default = names.get(data.default_class, data.default_class)
    return replace(data, attributes=tuple(map(translated, data.attributes)), default_class=default)
