"""The migration of a version 1 document, where every object stood under its Python name.

It turns JSON into JSON, so that the one reader opens both versions. `version_1.toml` holds the
old names.
"""

import tomllib
from collections import defaultdict
from contextlib import suppress
from pathlib import Path
from typing import Any

from algorithms.core.messages import PukekoError
from algorithms.data.arff.dates import FROM_1900, is_yearless
from algorithms.schemes import catalogue
from algorithms.schemes.command_line import format_scheme, join_line
from algorithms.schemes.scheme import Scheme
from algorithms.storage.containers import ReadEntry
from algorithms.storage.entries import Json, json_bytes, part_name

_NAMES = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))


def migrated(document: Json, read_entry: ReadEntry) -> tuple[Json, ReadEntry]:
    migration = _Migration(document["objects"])
    root = document["root"]
    key = {"Workspace": "workspace", "Predictor": "model"}[migration.type_of(root)]
    return (
        {key: migration.core(root), **migration.lists},
        lambda name: migration.parts.get(name) or read_entry(name),
    )


class _Migration:
    def __init__(self, objects: list[Json]) -> None:
        self.parts: dict[str, bytes] = {}
        self.lists: dict[str, list[Json]] = defaultdict(list)
        self._objects = objects
        self._core: dict[int, Json] = {}
        self._schemes: dict[int, Scheme] = {}
        self._entries = {entry.class_name: entry for entry in catalogue.entries()}

    def type_of(self, reference: Json) -> str:
        return str(self._objects[reference["object"]]["type"])

    def core(self, value: Json) -> Json:
        """A value as the core of version 2 holds it."""
        match value:
            case list():
                return [item if type(item) is str else self.core(item) for item in value]
            case {"object": int(number)}:
                if number not in self._core:
                    self._core[number] = self._record(number)
                return self._core[number]
            case {"array": int(number)}:
                return f"arrays/{number}.npy"
            case {"map": dict(items)}:
                return {key: self.core(item) for key, item in items.items()}
            case {"choice": str(), "name": str(name)}:
                return name
        return value

    def _record(self, number: int) -> Json:
        name, fields = self._objects[number]["type"], self._objects[number]["fields"]
        if name not in _NAMES["core"]:
            return self._command_line(number)
        how = _NAMES["core"][name]
        keys = dict(pair.partition("=")[::2] for pair in how["keys"].split())
        record = {new or old: self.core(fields[old]) for old, new in keys.items() if old in fields}
        if "kind" in how:
            record["kind"] = how["kind"]
        if rest := {old: value for old, value in fields.items() if old not in keys}:
            record["payload"] = self._payload({"type": name, "fields": rest})
        if name == "Attribute" and is_yearless(record.get("date_format", "")):
            record["date_format"] = FROM_1900 + record["date_format"]
        if name == "Dataset":
            return self._part({**record, "attributes": self._part(record["attributes"])})
        if "list" in how:
            self.lists[how["list"]].append(record)
            return len(self.lists[how["list"]]) - 1
        return record

    def _command_line(self, number: int) -> str:
        with suppress(KeyError, PukekoError):
            return format_scheme(self._scheme(number))
        # An add-on that is not installed: only it knows its flags.
        name, fields = self._objects[number]["type"], self._objects[number]["fields"]
        return join_line([name, *(f"{key}={self.core(value)}" for key, value in fields.items())])

    def _scheme(self, number: int) -> Scheme:
        """The names of schemes and their options are the scripting interface, and do not change."""
        if number not in self._schemes:
            name, fields = self._objects[number]["type"], self._objects[number]["fields"]
            kind = self._entries[name.rpartition(".")[2]].load()
            self._schemes[number] = kind(
                **{key: self._option(each) for key, each in fields.items()}
            )
        return self._schemes[number]

    def _option(self, value: Json) -> Any:
        if isinstance(value, list):
            return [self._option(item) for item in value]
        is_scheme = isinstance(value, dict) and "object" in value
        return self._scheme(value["object"]) if is_scheme else self.core(value)

    def _payload(self, root: Json) -> str:
        objects: list[Json] = []
        self._add(root, objects, {})
        return self._part(objects)

    def _add(self, old: Json, objects: list[Json], numbers: dict[int, int]) -> int:
        def converted(value: Json) -> Json:
            match value:
                case list():
                    return [item if type(item) is str else converted(item) for item in value]
                case {"object": int(number)}:
                    if key := self._core_key(self.type_of(value)):
                        return {key: self.core(value)}
                    if number not in numbers:
                        numbers[number] = self._add(self._objects[number], objects, numbers)
                    return {"object": numbers[number]}
                case {"map": dict(items)}:
                    return {"map": {key: converted(item) for key, item in items.items()}}
                case {"array": _}:
                    return {"array": self.core(value)}
                case {"choice": _}:
                    return {"choice": self.core(value)}
            return value

        tag = _NAMES["tags"].get(old["type"], old["type"])
        renamed = _NAMES["fields"].get(old["type"], {})
        fields = {renamed.get(key, key): converted(value) for key, value in old["fields"].items()}
        fields.pop("", None)
        objects.append({"tag": f"{tag}/1", "fields": fields})
        return len(objects) - 1

    def _core_key(self, name: str) -> str:
        """The key under which a payload holds this type, if it is one of the core."""
        if name in _NAMES["tags"]:
            return ""
        if name in _NAMES["core"]:
            return str(_NAMES["core"][name]["in_payload"])
        return "command" if name.rpartition(".")[2] in self._entries else ""

    def _part(self, value: Json) -> str:
        content = json_bytes(value)
        self.parts[name := part_name(content)] = content
        return name
