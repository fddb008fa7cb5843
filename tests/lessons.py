"""A lesson's working, made without the window."""

from algorithms import applied
from algorithms.evaluation.modes import SuppliedSet, TrainingSet
from algorithms.runs.requests import request_for
from algorithms.schemes.scheme import Focus
from workbench.workspace.lessons import prepare_lesson


def lesson_steps(path):
    ready = prepare_lesson(path)
    data, scheme = ready.table.data, ready.scheme
    if scheme.family == "filter":
        step = applied(scheme, data)
        steps = scheme.working(step.before, step.fitted, Focus())
    else:
        settings = {"history": ready.table.applied}
        if ready.lesson.ignore:
            settings["ignored"] = tuple(map(data.index_of, ready.lesson.ignore))
        if scheme.family == "classifier":
            settings["mode"] = TrainingSet() if ready.test is None else SuppliedSet(ready.test)
        request = request_for(scheme, data, **settings)
        steps = request.working(request.run(), Focus())
    return list(steps)
