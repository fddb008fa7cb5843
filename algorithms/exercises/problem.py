"""A scheme with its table, whose working an exercise asks about."""

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from algorithms.core.convergence import collecting
from algorithms.data.dataset import Dataset
from algorithms.evaluation.modes import SuppliedSet, TrainingSet
from algorithms.evaluation.working import evaluation_steps
from algorithms.filters.base import Applied, Filter, applied
from algorithms.runs.classify import ClassifyRequest
from algorithms.runs.requests import RequestSettings, request_for
from algorithms.schemes.scheme import Focus, Scheme
from algorithms.views.step import Step


@dataclass(frozen=True, eq=False)
class Problem:
    """What is worked out: a scheme on a table.

    Args:
        scheme: Of any family that has a working.
        data: The table, after any filters.
        test: Rows for a classifier to predict, before those filters.
        history: The steps that `prepare` took to make the table.
        ignored: The positions, from 0, that a clusterer, a detector or a distance leaves out.
        synonyms: For each name or label that has translations, all its spellings.
    """

    scheme: Scheme
    data: Dataset
    test: Dataset | None = None
    history: tuple[Applied, ...] = ()
    ignored: tuple[int, ...] = ()
    synonyms: tuple[tuple[str, ...], ...] = ()

    def on(self, data: Dataset) -> "Problem":
        return replace(self, data=data)

    def steps(self) -> Iterator[Step]:
        """The window's working, made only as far as it is read."""
        scheme = self.scheme
        if isinstance(scheme, Filter):
            step = applied(scheme, self.data)
            yield from scheme.working(step.before, step.fitted, Focus())
            return
        settings = RequestSettings(history=self.history)
        if scheme.family == "classifier":
            settings["mode"] = TrainingSet() if self.test is None else SuppliedSet(self.test, False)
        elif self.ignored:
            settings["ignored"] = self.ignored
        request = request_for(scheme, self.data, **settings)
        if isinstance(request, ClassifyRequest):
            with collecting():
                model = request.train()
            yield from request.steps(model, None, Focus())
            yield from evaluation_steps(request.test(model, request.supplied_rows))
        elif scheme.family == "evaluator":
            yield from request.working(request.run(), Focus())
        else:
            data = request.training_data()
            with collecting():
                fitted = scheme.train(data)  # type: ignore[attr-defined]
            yield from scheme.working(data, fitted, Focus())

    @cached_property
    def digest(self) -> str:
        """Of the cells alone, so the same on any machine and in any language."""
        found = hashlib.sha256()
        for table in (self.data, self.test):
            for column in () if table is None else table.columns:
                # Filters may differ between machines in the last bit.
                cells = (f"{cell + 0.0:.9g}" for cell in np.asarray(column).tolist())
                found.update(f"{','.join(cells)};".encode())
        return found.hexdigest()[:16]
