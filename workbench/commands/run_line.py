"""The words after `pukeko run`, read and spelled by the scheme's family."""

from collections.abc import Sequence
from importlib import import_module
from importlib.util import find_spec
from types import ModuleType

from algorithms.runs.base import Request
from algorithms.schemes import catalogue
from algorithms.schemes.command_line import parse_tokens, scheme_tokens
from algorithms.schemes.scheme import Scheme
from workbench.commands import families
from workbench.commands.flags import COMMON_FLAGS, DataFiles, FlagValues


def family_module(family: str) -> ModuleType | None:
    """Imported on demand, so that a run loads its own family only."""
    name = f"{families.__name__}.{family}"
    return import_module(name) if find_spec(name) else None


def parse_run(arguments: Sequence[str]) -> tuple[ModuleType, Scheme, FlagValues]:
    """The words after `pukeko run`, as the scheme's family, the scheme and the general flags."""
    entry, _preset = catalogue.find(arguments[0])
    family = family_module(entry.family)
    if family is None:
        raise catalogue.cannot_run_alone(entry.name)
    general = {flag.flag: int(bool(flag.value)) for flag in (*family.FLAGS, *COMMON_FLAGS)}
    scheme, given = parse_tokens(arguments, general=general)
    return family, scheme, FlagValues(given)


def run_tokens(request: Request, files: DataFiles) -> list[str]:
    """The words that `parse_run` reads back."""
    family = family_module(request.scheme.family)
    assert family
    name, *options = scheme_tokens(request.scheme, brief=True)
    return [name, *family.tokens(request, files), *options]
