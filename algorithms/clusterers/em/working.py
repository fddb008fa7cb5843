"""The working of EM: memberships, new parameters and the likelihood at each iteration."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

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
from algorithms.clusterers.text import equation
from algorithms.core.arrays import Floats
from algorithms.core.formats import abbreviated, readable
from algorithms.core.messages import Message, Translatable, counted
from algorithms.schemes.scheme import Focus
from algorithms.views.base import View
from algorithms.views.step import NamedValue, Step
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


def _sum_of(terms: Sequence[str], count: int) -> str:
    return abbreviated(terms, _MAX_TERMS, " + ", total=count)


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
        figures = []
        if len(rows.columns) == 1 and self._place is not None:
            formulas += (self._density(mixture, c, joints[c]) for c in self._clusters_shown)
        products = [f"{joint:.4g}" for joint in joints[self._clusters_shown]]
        terms = abbreviated(products, len(products), " + ", total=len(joints))
        summed = f"{terms} = {joints.sum():.4g}"
        formulas.append(Message("Σ prior × density for row 1 = {sum}", sum=summed))
        for c in self._clusters_shown:
            name = Message("P(cluster {number} | row 1)", number=c)
            prior, share = float(mixture.priors[c]), float(shares[0, c])
            product = f"{readable(prior)} × {joints[c] / prior:.4g} / {joints.sum():.4g}"
            worked = f"{product} = {readable(share)}" if joints.sum() > 0 else readable(share)
            formulas.append(equation(name, worked))
            figures.append(NamedValue(name, share))
        count, logs = len(self._features.data), [readable(x) for x in densities]
        total = readable(self._features.total)
        mean = f"({_sum_of(logs, count)}) / {total} = {readable(likelihood)}"
        formulas.append(equation(Message("Log likelihood"), mean))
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
            figures=(*figures, NamedValue(Message("Log likelihood"), likelihood)),
        )

    def maximisation(self, number: int, before: Mixture, after: Mixture) -> Step:
        with np.errstate(all="ignore"):
            totals = expectation(before, self._features)[1].weights
        shares = self._as_model(before).memberships(self._rows) * self._rows.weights[:, None]
        formulas: list[Translatable] = []
        figures = []
        for c in self._clusters_shown:
            for name, worked, value in self._updates(after, c, shares[:, c], float(totals[c])):
                formulas.append(equation(name, f"{worked} {readable(value)}"))
                figures.append(NamedValue(name, value))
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
    ) -> Iterator[tuple[Message, str, float]]:
        count = len(self._features.data)
        whole, part = readable(self._features.total), readable(total)
        weights = [readable(share) for share in shares[:_MAX_TERMS]]
        prior = f"({_sum_of(weights, count)}) / {whole} = {part} / {whole} ="
        yield Message("Prior of cluster {number}", number=c), prior, float(after.priors[c])
        if self._place is None:
            return
        column = self._features.numeric[self._place]
        name = self._rows.names[column]
        pairs = list(zip(weights, self._rows.columns[column], strict=False))
        mean, deviation = (float(x[c, self._place]) for x in (after.means, after.deviations))
        products = _sum_of([f"{w} × {readable(x)}" for w, x in pairs], count)
        squares = _sum_of([f"{w} × ({readable(x)} − {readable(mean)})²" for w, x in pairs], count)
        title = Message("Mean of {name} in cluster {number}", name=name, number=c)
        yield title, f"({products}) / {part} =", mean
        # Where a cluster has collapsed, the deviation is replaced and no longer equals its sum.
        sign = "=" if deviation != self._features.deviations[self._place] or count < 2 else "≈ 0 →"
        title = Message("Deviation of {name} in cluster {number}", name=name, number=c)
        yield title, f"√(({squares}) / {part}) {sign}", deviation

    def _density(self, mixture: Mixture, c: int, joint: float) -> str:
        x, mean, deviation = map(
            readable, (self._rows.columns[0][0], *mixture.means[c], *mixture.deviations[c])
        )
        normal = f"exp(−({x} − {mean})² / (2 × {deviation}²)) / ({deviation} × √(2π))"
        return f"f{c}({x}) = {normal} = {joint / mixture.priors[c]:.4g}"

    def _as_model(self, mixture: Mixture) -> MixtureModel:
        return MixtureModel(self._model.header, self._model.fills, mixture)

    def _curves(self, mixture: Mixture) -> View | None:
        if self._place is None:
            return None
        return density_plot(mixture, self._features.data, self._place)
