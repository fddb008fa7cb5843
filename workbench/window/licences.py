"""The credits of the sample data, and the licences of the libraries that Pukeko stands on."""

import re
import sys
from importlib.metadata import Distribution, distributions
from itertools import takewhile
from pathlib import Path

import resources
from algorithms.core.messages import _
from algorithms.data.samples import samples

_LICENCE_FILE = re.compile(r"licen[cs]e|copying|notice", re.IGNORECASE)
_CODE = (".py", ".pyc", ".pyi")


def notices(libraries: Path | None = None) -> dict[str, str]:
    """Each text under its title. `libraries` is the site-packages of another Python."""
    shipped = libraries / "resources" if libraries else resources.FOLDER
    texts = {file.stem: file.read_text("utf-8") for file in shipped.glob("licences/*.txt")}
    for each in _required([str(libraries)] if libraries else sys.path):
        ours = texts.pop(each.name, "")  # for a wheel that leaves its licence out
        texts[f"{each.name} {each.version}"] = f"{_licence(each)}\n\n{ours}"
    ordered = sorted(texts, key=str.casefold)
    return {_("Sample data"): _credits()} | {title: texts[title] for title in ordered}


def _credits() -> str:
    """The comments that begin each sample's file."""
    paragraphs = []
    for sample in samples():
        with sample.path.open(encoding="utf-8") as lines:
            comments = [line.lstrip("% ") for line in takewhile(lambda s: s[0] == "%", lines)]
        paragraphs.append(f"{sample.name}\n{''.join(comments)}")
    return "\n".join(paragraphs)


def _required(path: list[str]) -> list[Distribution]:
    """What Pukeko needs, and what those need, without the optional extras."""
    found: dict[str, Distribution] = {}
    names = ["pukeko"]
    for name in names:
        each = next(iter(distributions(name=name, path=path)), None)
        if each and each.name not in found:
            found[each.name] = each
            needs = (line for line in each.requires or () if not re.search(r";.*\bextra\b", line))
            names += (re.split(r"[^\w.-]", line)[0] for line in needs)
    return [each for name, each in found.items() if name != "pukeko"]


def _licence(library: Distribution) -> str:
    fields = library.metadata
    kinds = [each for each in fields.get_all("Classifier", []) if each.startswith("License")]
    stated = fields.get_all("License-Expression") or fields.get_all("License") or kinds
    pages = [*stated, *fields.get_all("Home-page", []), *fields.get_all("Project-URL", [])]
    for file in library.files or ():
        path = Path(str(file.locate()))
        if _LICENCE_FILE.search(str(file)) and path.suffix not in _CODE and path.is_file():
            pages.append(f"\n--- {file} ---\n\n{path.read_text('utf-8', 'replace')}")
    return "\n".join(pages)
