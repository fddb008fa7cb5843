"""What `pukeko run` does for each family of scheme, in a module named after the family.

Each has `FLAGS`, its general flags, and `run(scheme, flags)`, which yields the text to print.
One that runs a request also has `read_request(scheme, flags)`, and `tokens(request, files)`,
which spells the flags that it reads back.
"""

from collections.abc import Sequence
from importlib import import_module
from importlib.util import find_spec
from types import ModuleType

from algorithms.schemes import catalogue
from algorithms.schemes.command_line import parse_tokens
from algorithms.schemes.scheme import Scheme
from workbench.cli.flags import READ, Given


def family_module(family: str) -> ModuleType | None:
    name = f"{__name__}.{family}"
    return import_module(name) if find_spec(name) else None


def parse_run(arguments: Sequence[str]) -> tuple[ModuleType, Scheme, Given]:
    """The words after `pukeko run`, as the scheme's family, the scheme and the general flags."""
    entry, _preset = catalogue.find(arguments[0])
    family = family_module(entry.family)
    if family is None:
        raise catalogue.cannot_run_alone(entry.name)
    general = {flag.flag: int(bool(flag.value)) for flag in (*family.FLAGS, READ)}
    scheme, given = parse_tokens(arguments, general=general)
    return family, scheme, Given(given)
