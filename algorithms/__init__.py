"""Pukeko's data mining, without a window.

    from algorithms import J48, evaluate, load

    print(evaluate(J48(), load("iris.arff")))

Every scheme in the catalogue is here under its class name. Each is imported when first named.
"""

from importlib import import_module
from typing import Any

_EXPORTS = {
    "Attribute": "algorithms.data.attribute:Attribute",
    "Kind": "algorithms.data.attribute:Kind",
    "Dataset": "algorithms.data.dataset:Dataset",
    "from_frame": "algorithms.data.frames:from_frame",
    "to_frame": "algorithms.data.frames:to_frame",
    "PukekoError": "algorithms.core.messages:PukekoError",
    "Refusal": "algorithms.schemes.accepts:Refusal",
    "followed": "algorithms.schemes.fixes:followed",
    "parse_scheme": "algorithms.schemes.command_line:parse_scheme",
    "format_scheme": "algorithms.schemes.command_line:format_scheme",
    "load": "algorithms.data.loading:load",
    "save": "algorithms.data.saving:save",
    "load_sample": "algorithms.data.samples:load_sample",
    "evaluate": "algorithms.classifiers.evaluate:evaluate",
    "ConvergenceWarning": "algorithms.core.convergence:ConvergenceWarning",
    "step_losses": "algorithms.filters.losses:step_losses",
    "applied": "algorithms.filters.base:applied",
    "prepare": "algorithms.filters.preparing:prepare",
    "NO_CLASS": "algorithms.filters.preparing:NO_CLASS",
    "ReadChoices": "algorithms.data.reading:ReadChoices",
    "DateOrder": "algorithms.data.reading:DateOrder",
    "Layout": "algorithms.data.reading:Layout",
    "Quoting": "algorithms.data.reading:Quoting",
    "TrainingSet": "algorithms.evaluation.modes:TrainingSet",
    "SuppliedSet": "algorithms.evaluation.modes:SuppliedSet",
    "CrossValidation": "algorithms.evaluation.modes:CrossValidation",
    "PercentageSplit": "algorithms.evaluation.modes:PercentageSplit",
    "ClassesToClusters": "algorithms.evaluation.modes:ClassesToClusters",
    "Experiment": "algorithms.experiments.plan:Experiment",
    "Measure": "algorithms.experiments.plan:Measure",
    "run_experiment": "algorithms.experiments.outcome:run_experiment",
    "Analysis": "algorithms.experiments.analysis:Analysis",
    "Predictor": "algorithms.runs.predictor:Predictor",
    "request_for": "algorithms.runs.requests:request_for",
    "Focus": "algorithms.schemes.scheme:Focus",
    "working_text": "algorithms.views.printing:working_text",
    "load_model": "algorithms.storage.models:load_model",
    "save_model": "algorithms.storage.models:save_model",
}


def __getattr__(name: str) -> Any:
    if name in _EXPORTS:
        return getattr(import_module(_EXPORTS[name].partition(":")[0]), name)
    if name[0].isupper():
        from algorithms.schemes.catalogue import entries

        if entry := next((entry for entry in entries() if entry.class_name == name), None):
            return entry.load()
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    from algorithms.schemes.catalogue import entries

    return [*_EXPORTS, *(entry.class_name for entry in entries())]
