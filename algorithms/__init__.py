"""Pukeko's data mining, without a window.

    from algorithms import J48, evaluate, load

    print(evaluate(J48(), load("iris.arff")))

Every scheme in the catalogue is here under its class name. Each is imported when first named.
"""

from importlib import import_module
from typing import Any

_EXPORTS = {
    "Attribute": "data.attribute",
    "Kind": "data.attribute",
    "Dataset": "data.dataset",
    "from_frame": "data.frames",
    "to_frame": "data.frames",
    "PukekoError": "core.messages",
    "Refusal": "schemes.accepts",
    "followed": "schemes.fixes",
    "parse_scheme": "schemes.command_line",
    "format_scheme": "schemes.command_line",
    "load": "data.loading",
    "save": "data.saving",
    "load_sample": "data.samples",
    "evaluate": "evaluation.testing",
    "ConvergenceWarning": "core.convergence",
    "step_losses": "filters.losses",
    "applied": "filters.base",
    "prepare": "filters.preparing",
    "NO_CLASS": "filters.preparing",
    "ReadChoices": "data.reading",
    "DateOrder": "data.reading",
    "Layout": "data.reading",
    "Quoting": "data.reading",
    "TrainingSet": "evaluation.modes",
    "SuppliedSet": "evaluation.modes",
    "CrossValidation": "evaluation.modes",
    "PercentageSplit": "evaluation.modes",
    "ClassesToClusters": "evaluation.modes",
    "Experiment": "experiments.plan",
    "Measure": "experiments.plan",
    "run_experiment": "experiments.outcome",
    "Analysis": "experiments.analysis",
    "Predictor": "runs.predictor",
    "request_for": "runs.requests",
    "Focus": "schemes.scheme",
    "working_text": "views.printing",
    "load_model": "storage.models",
    "save_model": "storage.models",
}


def __getattr__(name: str) -> Any:
    if name in _EXPORTS:
        return getattr(import_module(f"{__name__}.{_EXPORTS[name]}"), name)
    if name[0].isupper():
        from algorithms.schemes.catalogue import entries

        if entry := next((entry for entry in entries() if entry.class_name == name), None):
            return entry.load()
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    from algorithms.schemes.catalogue import entries

    return [*_EXPORTS, *(entry.class_name for entry in entries())]
