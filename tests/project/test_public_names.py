"""`algorithms` exports all that a script or an add-on needs, and says how to call it."""

import inspect
import re
from importlib import import_module

import pytest

import algorithms
from algorithms.schemes import catalogue
from tests.project.test_manual import ROOT, blocks

NAMES = dir(algorithms)
# The manual of version 0.1.0 shows these, so they stay where they are.
RELEASED = {
    "algorithms.classifiers.base": "Classifier ClassifierModel",
    "algorithms.core.arrays": "Floats",
    "algorithms.data.dataset": "Dataset",
    "algorithms.data.loading": "read",
    "algorithms.data.reading": "ReadChoices",
    "algorithms.data.samples": "load_sample",
    "algorithms.runs.classify": "ClassifyRequest",
    "algorithms.schemes.accepts": "NOMINAL NUMERIC Accepts",
    "algorithms.schemes.catalogue": "Entry",
    "algorithms.schemes.command_line": "parse_scheme",
    "algorithms.schemes.options": "Option",
    "algorithms.views.histogram": "histogram",
    "workbench.drawing.report.lab": "Report Section",
    "workbench.drawing.report.pictures": "save_picture",
    "workbench.widgets.report_file": "write_report",
}


def test_every_scheme_is_listed_for_editors():
    assert {entry.class_name for entry in catalogue.entries()} <= set(NAMES)


@pytest.mark.parametrize("module", RELEASED)
def test_the_released_modules_still_define_their_names(module):
    source = inspect.getsource(import_module(module))
    for name in RELEASED[module].split():
        assert re.search(rf"^(class |def )?{name}\b", source, re.MULTILINE), name


def test_the_manual_imports_only_exported_names():
    for page in [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]:
        assert not re.search(r"from algorithms\.", "".join(blocks(page, "python"))), page.name


def test_every_class_is_documented_and_every_function_gives_its_parameters():
    lacking = []
    for name in NAMES:
        value = getattr(algorithms, name)
        if inspect.isfunction(value):
            parameters = inspect.signature(value).parameters
            lacking += [f"{name}({p})" for p in parameters if f"{p}: " not in (value.__doc__ or "")]
        # A dataclass with no docstring is given its signature as one.
        elif inspect.isclass(value) and (value.__doc__ or f"{name}(").startswith(f"{name}("):
            lacking.append(name)
    assert lacking == []
