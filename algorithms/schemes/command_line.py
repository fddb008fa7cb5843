"""Weka's command lines, to and from schemes."""

import re
from collections import deque
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from typing import Any, TypeVar

from algorithms.core.files import file_name
from algorithms.core.formats import shortest
from algorithms.core.messages import Message, PukekoError
from algorithms.core.stored import Choice
from algorithms.schemes import catalogue
from algorithms.schemes.options import Option, Role, Setting, settings_of
from algorithms.schemes.scheme import Scheme, UnknownScheme

MAX_NESTING = 8

# Weka prints these on many schemes. None changes a result.
_ALWAYS_IGNORED = {
    "-output-debug-info": 0,
    "-do-not-check-capabilities": 0,
    "-force-batch-training": 0,
    "-batch-size": 1,
    "-num-decimal-places": 1,
    "-num-slots": 1,
}
_TOKEN = re.compile(r""""((?:\\.|[^"\\])*+)"|'([^']*+)'(?!\S)|“([^”“]*+)”|(\S+)""", re.DOTALL)
_ESCAPED = re.compile(r"""\\([\\"'%])""")
_FULL_NAME = re.compile(r"(weka|pukeko)\.[a-z][\w.]*\.[A-Z]\w*")
_BARE = re.compile(r"""[^\s"'“]\S*""")
# Word processors turn a handout's hyphens into dashes.
_DASHED_FLAG = re.compile(r"^[–—−－](?=[\w.])")


def split_line(line: str) -> list[str]:
    """Split at spaces outside quotes. A backslash in a Windows path stays as it is."""
    tokens = []
    for match in _TOKEN.finditer(line):
        double, single, curly, bare = match.groups()
        if bare and bare.startswith('"'):
            raise PukekoError(Message("The quote before {text} is never closed.", text=bare[1:]))
        if double is not None:
            tokens.append(_ESCAPED.sub(r"\1", double))
        else:
            tokens.append(_DASHED_FLAG.sub("-", bare) if bare else single or curly or "")
    return tokens


def join_line(tokens: Iterable[str]) -> str:
    def quoted(token: str) -> str:
        if _BARE.fullmatch(token) and not _DASHED_FLAG.match(token):
            return token
        return '"' + token.replace("\\", "\\\\").replace('"', '\\"') + '"'

    return " ".join(map(quoted, tokens))


def parse_scheme(line: str, family: str | None = None) -> Scheme:
    """The scheme that a command line names.

    Args:
        line: A name, in full or short, and Weka's flags: `J48 -C 0.1`.
        family: Such as `filter`, where two families share a name or only one will do.
    """
    return parse_tokens(split_line(line), family)[0]


def parse_pasted(line: str, *families: str) -> Scheme:
    """Read a line copied from a handout or an output, which may name Java and the data too."""
    tokens = split_line(line)
    if tokens and tokens[0].lower() in ("java", "pukeko", "scheme:"):
        named = (i for i, token in enumerate(tokens) if _FULL_NAME.fullmatch(token))
        tokens = tokens[next(named, 2 if tokens[1:2] == ["run"] else 1) :]
    files = {"-i": 1, "-o": 1} if "-i" in tokens else {"-t": 1}
    return parse_tokens(tokens, families, files)[0]


def parse_tokens(
    tokens: Iterable[str],
    family: catalogue.Families = None,
    general: Mapping[str, int] | None = None,
    depth: int = 1,
) -> tuple[Scheme, dict[str, list[str]]]:
    """Read a scheme's name and options, and any `general` flags among them.

    `general` gives the number of values that each flag takes, 0 or 1. The scheme's own flags win.
    """
    if depth > MAX_NESTING:
        raise PukekoError(Message("Schemes can be nested {limit} deep at most.", limit=MAX_NESTING))
    pending = deque(tokens)
    if not pending:
        raise PukekoError(Message("Name a scheme, such as J48."))
    entry, preset = catalogue.find(pending.popleft(), family)
    if preset:
        pending.extendleft(reversed(split_line(preset.options)))
    kind = entry.load()
    settings = {setting.option.flag: setting for setting in settings_of(kind)}
    others = {**_ALWAYS_IGNORED, **kind.ignored_flags, **(general or {})}
    values: dict[str, Any] = {}
    found: dict[str, list[str]] = {}
    trailing = {flag: setting for flag, setting in settings.items() if setting.option.trailing}
    inner = next(iter(trailing.values()), None)
    while pending:
        if (flag := pending.popleft()) == "--" and not pending:
            break
        if flag == "--" and inner:
            # These options are the last named inner scheme's, up to the flag of another.
            line = values[inner.field] = values.get(inner.field) or [full_name(inner.default)]
            while pending and trailing.get(pending[0], inner) is inner:
                line.append(pending.popleft())
        elif setting := settings.get(flag):
            inner = trailing.get(flag, inner)
            value = _read_value(setting, pending, depth)
            earlier = values.get(setting.field, ())
            values[setting.field] = (*earlier, value) if setting.repeated else value
        elif flag in others:
            found.setdefault(flag, []).append(_next_value(flag, pending) if others[flag] else "")
        else:
            raise _unknown(entry.name, flag)
    for inner in trailing.values():
        if inner.field in values:
            line = values[inner.field] or [full_name(inner.default)]
            values[inner.field], more = parse_tokens(line, _family_of(inner), general, depth + 1)
            found |= more
    return kind(**values), {flag: found[flag] for flag in found if flag in (general or {})}


def format_scheme(scheme: Scheme, *, brief: bool = False) -> str:
    """The line that `parse_scheme` reads back.

    Args:
        scheme: Of any family.
        brief: Give short names, and only the options that differ from their defaults.
    """
    return join_line(scheme_tokens(scheme, brief=brief))


def scheme_tokens(scheme: Scheme, *, brief: bool = False) -> list[str]:
    if isinstance(scheme, UnknownScheme):
        return [scheme.name] if brief else split_line(scheme.line)
    if brief and (preset := preset_name(scheme)):
        return [preset]
    tokens = [short_name(scheme) if brief else full_name(scheme)]
    last: list[str] = []
    for setting in settings_of(type(scheme)):
        value, option = getattr(scheme, setting.field), setting.option
        silent = brief or option.own or setting.kind is bool or value == ""
        if value is None or (silent and value == setting.default):
            continue
        if setting.kind is bool:
            tokens.append(option.flag)
        elif option.trailing:
            name, *inner = scheme_tokens(value, brief=brief)
            last += [option.flag, name, "--", *inner] if inner else [option.flag, name]
        else:
            for item in value if setting.repeated else [value]:
                tokens += [option.flag, value_text(item, brief=brief)]
    return tokens + last


def value_text(value: object, *, brief: bool = False) -> str:
    if isinstance(value, Scheme):
        return format_scheme(value, brief=brief)
    if isinstance(value, Choice):
        return str(value.value)
    return shortest(value) if isinstance(value, float) else str(value)


def full_name(scheme: Scheme) -> str:
    entry = catalogue.entry_of(type(scheme))
    return entry.full_name if entry else scheme.name


def short_name(scheme: Scheme) -> str:
    """Weka's name without its package, or the class name where two schemes share that."""
    entry = catalogue.entry_of(type(scheme))
    return entry.name if entry and catalogue.find(entry.name)[0] is entry else scheme.name


def short_line(scheme: Scheme) -> str:
    """The short name, and every option."""
    return join_line([short_name(scheme), *scheme_tokens(scheme)[1:]])


def preset_name(scheme: Scheme) -> str | None:
    """The preset that has just these options, if one does."""
    entry = catalogue.entry_of(type(scheme))
    names = (preset.name for preset in entry.presets) if entry else ()
    return next((name for name in names if parse_scheme(name) == scheme != type(scheme)()), None)


def _read_value(setting: Setting, pending: deque[str], depth: int) -> Any:
    if setting.kind is bool:
        return not setting.default
    text = _next_value(setting.option.flag, pending)
    if setting.option.trailing:
        return split_line(text)  # read with the options after "--"
    if issubclass(setting.kind, Scheme):
        return parse_tokens(split_line(text), _family_of(setting), depth=depth + 1)[0]
    return text


def _family_of(setting: Setting) -> str:
    assert issubclass(setting.kind, Scheme)
    return setting.kind.family


def _next_value(flag: str, pending: deque[str]) -> str:
    if not pending:
        raise PukekoError(Message("{flag} needs a value after it.", flag=flag))
    return pending.popleft()


def _unknown(scheme: str, flag: str) -> PukekoError:
    return PukekoError(Message("{scheme} has no option {flag}.", scheme=scheme, flag=flag))


_Scheme = TypeVar("_Scheme", bound=Scheme)


def with_files(scheme: _Scheme, change: Callable[[str], str]) -> _Scheme:
    """The scheme with each file changed, in nested schemes too."""
    changes = {}
    for setting in settings_of(type(scheme)):
        old = getattr(scheme, setting.field)
        if (new := _changed(old, setting.option, change)) != old:
            changes[setting.field] = new
    return replace(scheme, **changes) if changes else scheme


def files_of(scheme: Scheme) -> list[str]:
    files: list[str] = []

    def note(file: str) -> str:
        files.append(file)
        return file

    with_files(scheme, note)
    return files


def without_folders(scheme: _Scheme) -> _Scheme:
    return with_files(scheme, file_name)


def describe_scheme(scheme: Scheme, *, brief: bool = False) -> str:
    """`format_scheme` for text that may be handed on: files are named without their folders.

    Args:
        scheme: Of any family.
        brief: Give short names, and only the options that differ from their defaults.
    """
    return format_scheme(without_folders(scheme), brief=brief)


def _changed(value: Any, option: Option, change: Callable[[str], str]) -> Any:
    if isinstance(value, tuple):
        return tuple(_changed(item, option, change) for item in value)
    if isinstance(value, Scheme):
        return with_files(value, change)
    if value and option.role is Role.FILE:
        return change(value)
    if value and option.file_flag:
        old = split_line(value)
        pairs = zip(["", *old], old, strict=False)
        new = [change(word) if flag == option.file_flag else word for flag, word in pairs]
        return value if new == old else join_line(new)
    return value
