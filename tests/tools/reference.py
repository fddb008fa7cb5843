"""Write docs/reference.md from the catalogue: `python -m tests.tools.reference`."""

import re
from pathlib import Path

from algorithms.schemes import catalogue
from algorithms.schemes.help import describe
from algorithms.schemes.options import settings_of

PAGE = Path(__file__).parents[2] / "docs/reference.md"
TITLES = {
    "classifier": "Classifiers",
    "clusterer": "Clusterers",
    "associator": "Associators",
    "filter": "Filters",
    "outlier": "Outlier detectors",
    "evaluator": "Attribute evaluators",
    "search": "Searches",
    "distance": "Distances",
    "kernel": "Kernels",
    "optimizer": "SMOreg's optimisers",
    "structure": "BayesNet's searches",
    "estimator": "BayesNet's estimators",
    "neighbours": "Neighbour searches",
}


def page():
    lines = [
        "# Reference",
        "",
        "Every scheme and option. `pukeko run SCHEME -h` prints the same, with the general flags.",
        "This page is generated from the catalogue by `python -m tests.tools.reference`.",
    ]
    for family in dict.fromkeys([*TITLES, *(entry.family for entry in catalogue.entries())]):
        lines += ["", f"## {TITLES.get(family, family.capitalize())}"]
        for entry in catalogue.entries(family):
            lines += _section(entry)
    return "\n".join(lines) + "\n"


def _section(entry):
    scheme = entry.load()
    about = _plain(f"{scheme.summary} {scheme.help}".strip())
    yield from ("", f"### {entry.class_name}", "", f"`{entry.full_name}`", "", about)
    if settings := settings_of(scheme):
        yield from ("", "| flag | name | Python | meaning |", "| --- | --- | --- | --- |")
    for setting in settings:
        usage, meaning = describe(setting)
        yield f"| `{usage}` | {setting.option.name} | `{setting.field}` | {_plain(meaning)} |"
    for preset in entry.presets:
        yield from ("", f"Preset **{preset.name}** (`{preset.options}`): {_plain(preset.summary)}")


def _plain(text):
    return re.sub(r"([|*<\\])", r"\\\1", text)


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8", newline="\n")
