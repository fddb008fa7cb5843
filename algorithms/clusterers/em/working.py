"""The working of EM: memberships, new parameters and the likelihood at each iteration."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice

import numpy as np

from algorithms.clusterers.em.features import Features
from algorithms.clusterers.em.fit import Mixture, expectation, log_joints
from algorithms.clusterers.em.model import EMModel, MixtureModel
from algorithms.clusterers.em.views import (
    cross_validation_plot,
    density_plot,
    likelihood_plot,
    membership_table,
    most_separating,
    parameter_table,
)
from algorithms.core.arrays import Floats
from algorithms.core.formats import abbreviated
from algorithms.core.messages import Message, Translatable, counted
from algorithms.schemes.scheme import Focus
from algorithms.views import expression
from algorithms.views.base import View
from algorithms.views.expression import Expression, Operand, exp, product, root, square, symbol
from algorithms.views.figure import Equation, Figure
from algorithms.views.step import Step
from algorithms.views.table import Table

_MAX_ITERATIONS_SHOWN = 10
_ROWS_LISTED = 20
_MAX_PARAMETERS_LISTED = 41
_MAX_CLUSTERS_SHOWN = 6
_MAX_TERMS = 3


def em_steps(
    history: Iterable[tuple[Mixture, float]], features: Features, model: EMModel, focus: Focus
) -> Iterator[Step]:
    steps = _IterationSteps(features, model)
    if focus.step is None and model.cv_likelihoods is not None and len(model.cv_likelihoods):
        yield _choice_step(model.cv_likelihoods, model.requested_count)
    wanted = range(_MAX_ITERATIONS_SHOWN + 1) if focus.step is None else [focus.step]
    before = None
    for number, (mixture, likelihood) in zip(range(max(wanted) + 1), history, strict=False):
        if number in wanted and before is None:
            guess = steps.parameters(Message("Start from this first guess."), mixture)
            yield replace(guess, stated=guess.tables)
        elif number in wanted and before is not None:
            yield steps.expectation(number, *before)
            yield steps.maximisation(number, before[0], mixture)
        before = mixture, likelihood
    if focus.step is None:
        title = counted(
            model.iterations,
            "EM stops after one iteration, at log likelihood {figure}.",
            "EM stops after {count} iterations, at log likelihood {figure}.",
            figure=float(model.likelihoods[-1]),
        )
        gains = np.diff(model.likelihoods, prepend=np.nan)
        headers = (Message("Iteration"), Message("Log likelihood"), Message("Improvement"))
        columns = (np.arange(len(gains), dtype=np.int32), model.likelihoods, gains)
        last = steps.parameters(title, model.mixture)
        tables = (*last.tables, Table("", headers, columns, decimals=6))
        yield replace(last, tables=tables, picture=likelihood_plot(model.likelihoods))


def _choice_step(cv_likelihoods: Floats, chosen: int) -> Step:
    headers = (Message("Clusters"), Message("Cross-validated log likelihood"))
    counts = np.arange(1, len(cv_likelihoods) + 1, dtype=np.int32)
    return Step(
        Message(
            "Add clusters while the held-out likelihood rises. That gives {count}.", count=chosen
        ),
        tables=(Table("", headers, (counts, cv_likelihoods), marked=(chosen - 1,)),),
        picture=cross_validation_plot(cv_likelihoods, chosen),
    )


def _sum_of(terms: Iterable[Operand], count: int) -> Expression:
    """Only to be read: the terms after the first few are left out."""
    return expression.total([*islice(terms, _MAX_TERMS), *[symbol("…")] * (count > _MAX_TERMS)])


def _small(value: float) -> Expression:
    return expression.number(value, f"{value:.4g}")


class _IterationSteps:
    """Works every iteration on the same rows, and on the number that parts the clusters best."""

    def __init__(self, features: Features, model: EMModel) -> None:
        self._features, self._model = features, model
        self._rows = features.data.take(slice(_ROWS_LISTED))
        self._place = most_separating(model.mixture) if features.numeric else None
        self._clusters_shown = range(min(model.cluster_count, _MAX_CLUSTERS_SHOWN))

    def parameters(self, title: Translatable, mixture: Mixture) -> Step:
        table = parameter_table(mixture, self._rows, _MAX_PARAMETERS_LISTED)
        return Step(title, tables=(table,), picture=self._curves(mixture))

    def expectation(self, number: int, mixture: Mixture, likelihood: float) -> Step:
        model, rows = self._as_model(mixture), self._rows
        shares, densities = model.memberships(rows), model.log_densities(rows)
        with np.errstate(all="ignore"):
            joints = np.exp(next(log_joints(mixture, model.features(rows)))[1][:, 0])
        formulas: list[Translatable] = []
        figures: list[Figure] = []
        if len(rows.columns) == 1 and self._place is not None:
            formulas += (self._density(mixture, c, joints[c]) for c in self._clusters_shown)
        products = [f"{joint:.4g}" for joint in joints[self._clusters_shown]]
        terms = abbreviated(products, len(products), " + ", total=len(joints))
        summed = f"{terms} = {joints.sum():.4g}"
        formulas.append(Message("Σ prior × density for row 1 = {sum}", sum=summed))
        for c in self._clusters_shown:
            name = Message("P(cluster {number} | row 1)", number=c)
            prior, share = float(mixture.priors[c]), float(shares[0, c])
            worked = product([prior, _small(joints[c] / prior)]) / _small(joints.sum())
            figures.append(Figure(name, share, str(c + 1)))
            formulas.append(figures[-1].written(name, *[worked] * bool(joints.sum() > 0)))
        mean = _sum_of(densities, len(self._features.data)) / self._features.total
        figures.append(Figure(Message("Log likelihood"), likelihood, str(len(figures) + 1)))
        formulas.append(figures[-1].written(figures[-1].name, mean))
        table = membership_table(shares)
        headers, columns = (*table.headers, Message("Log density")), (*table.columns, densities)
        return Step(
            Message(
                "Iteration {number}, E step: a membership is the prior times the density, "
                "over the sum for all clusters.",
                number=number,
            ),
            formulas=tuple(formulas),
            tables=(Table(table.title, headers, columns),),
            picture=self._curves(mixture),
            given=(parameter_table(mixture, rows, _MAX_PARAMETERS_LISTED),),
            figures=tuple(figures),
        )

    def maximisation(self, number: int, before: Mixture, after: Mixture) -> Step:
        with np.errstate(all="ignore"):
            totals = expectation(before, self._features)[1].weights
        shares = self._as_model(before).memberships(self._rows) * self._rows.weights[:, None]
        formulas: list[Translatable] = []
        figures: list[Figure] = []
        for c in self._clusters_shown:
            for name, worked, value in self._updates(after, c, shares[:, c], float(totals[c])):
                figures.append(Figure(name, value, str(len(figures) + 1)))
                formulas.append(figures[-1].written(name, *worked))
        title = Message(
            "Iteration {number}, M step: refit each cluster, weighting the rows by their "
            "memberships.",
            number=number,
        )
        return replace(
            self.parameters(title, after),
            formulas=(*formulas,),
            given=(membership_table(shares),),
            figures=(*figures,),
        )

    def _updates(
        self, after: Mixture, c: int, shares: Floats, total: float
    ) -> Iterator[tuple[Message, list[Expression], float]]:
        count = len(self._features.data)
        whole, weights = self._features.total, shares[:_MAX_TERMS].tolist()
        prior = [_sum_of(weights, count) / whole, expression.number(total) / whole]
        yield Message("Prior of cluster {number}", number=c), prior, float(after.priors[c])
        if self._place is None:
            return
        column = self._features.numeric[self._place]
        name = self._rows.names[column]
        pairs = list(zip(weights, self._rows.columns[column], strict=False))
        mean, deviation = (float(x[c, self._place]) for x in (after.means, after.deviations))
        squares = (product([w, square(expression.number(x) - mean)]) for w, x in pairs)
        title = Message("Mean of {name} in cluster {number}", name=name, number=c)
        yield title, [_sum_of(map(product, pairs), count) / total], mean
        # Where a cluster has collapsed, the deviation is replaced and no longer equals its sum.
        is_own = deviation != self._features.deviations[self._place] or count < 2
        title = Message("Deviation of {name} in cluster {number}", name=name, number=c)
        yield title, [root(_sum_of(squares, count) / total)] if is_own else [], deviation

    def _density(self, mixture: Mixture, c: int, joint: float) -> Equation:
        x, mean, deviation = map(
            expression.number, (self._rows.columns[0][0], *mixture.means[c], *mixture.deviations[c])
        )
        height = exp(-(square(x - mean) / product([2, square(deviation)])))
        normal = height / (deviation * root(expression.number(math.tau, "2π")))
        density = Figure(f"f{c}({x})", joint / mixture.priors[c], "density")
        return Equation(density, density.name, normal, _small(float(density.value)))

    def _as_model(self, mixture: Mixture) -> MixtureModel:
        return MixtureModel(self._model.header, self._model.fills, mixture)

    def _curves(self, mixture: Mixture) -> View | None:
        if self._place is None:
            return None
        return density_plot(mixture, self._features.data, self._place)
