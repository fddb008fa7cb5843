"""The `[exercise]` table of a lesson's file, read and written."""

import difflib
from collections.abc import Mapping
from dataclasses import Field, fields
from typing import Any

from algorithms.core.messages import Message, PukekoError
from algorithms.exercises.exercise import Ask, Exercise

_ASK_KEYS = ("step", "figures", "marks")


def setting_values(given: Mapping[str, Any], keys: Mapping[str, Field[Any]]) -> dict[str, Any]:
    """By field name. Each must be of the kind of its field's default."""
    values = {}
    for key, value in given.items():
        _check_known(key, list(keys))
        kind = type(keys[key].default)
        if kind is tuple and isinstance(value, str | list):
            value = (value,) if isinstance(value, str) else tuple(map(str, value))
        if type(value) is not kind:
            raise _wrong_kind(key)
        values[keys[key].name] = value.strip() if isinstance(value, str) else value
    return values


def parse_exercise(table: Any, translated: Mapping[str, Any]) -> Exercise:
    """`translated` is the table of the reader's language, which may give the question again."""
    given = _lowered(table, "exercise")
    if "question" in translated:
        given["question"] = translated["question"]
    asks = tuple(map(_parse_ask, _listed(given.pop("ask", []))))
    keys = {"ask" if field.name == "asks" else field.name: field for field in fields(Exercise)}
    return Exercise(**setting_values(given, keys), asks=asks)


def exercise_settings(exercise: Exercise) -> dict[str, Any]:
    settings = changed_settings(exercise)
    asks = [
        {"step": ask.step}
        | ({"figures": list(ask.figures)} if ask.figures else {})
        | {"marks": list(ask.marks) if len(ask.marks) > 1 else ask.marks[0]}
        for ask in settings.pop("asks", ())
    ]
    return settings | ({"ask": asks} if asks else {})


def changed_settings(record: Any) -> dict[str, Any]:
    """The fields of a dataclass that are not at their defaults."""
    values = ((field, getattr(record, field.name)) for field in fields(record))
    return {field.name: value for field, value in values if value != field.default}


def _parse_ask(table: Any) -> Ask:
    given = _lowered(table, "ask")
    for key in given:
        _check_known(key, _ASK_KEYS)
    if type(step := given.get("step")) not in (str, int):
        raise PukekoError(Message("Each ask needs a step: its name or its number."))
    figures, marks = _listed(given.get("figures", [])), _listed(given.get("marks", 1))
    if not marks or any(type(each) not in (int, float) for each in marks):
        raise _wrong_kind("marks")
    keys = tuple(" ".join(str(each).lower().split()) for each in figures)
    return Ask(step, keys, tuple(marks))  # type: ignore[arg-type]


def _lowered(table: Any, name: str) -> dict[str, Any]:
    if not isinstance(table, dict):
        raise _wrong_kind(name)
    return {key.lower(): value for key, value in table.items()}


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _check_known(key: str, keys: tuple[str, ...] | list[str]) -> None:
    if key not in keys:
        near = difflib.get_close_matches(key[:100], keys, 1) or keys
        raise PukekoError(
            Message("It has no setting {name}. Try {names}.", name=key, names=", ".join(near))
        )


def _wrong_kind(key: str) -> PukekoError:
    return PukekoError(Message("The setting {name} has the wrong kind of value.", name=key))
