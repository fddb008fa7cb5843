"""The working of naive Bayes: counts, each factor, the products and the posteriors."""

import math
from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction

import numpy as np

from algorithms.classifiers.bayes.estimators import Estimator, LabelCounts, NormalCurves
from algorithms.classifiers.bayes.naive_bayes import BayesModel, NaiveBayes, Smoothing
from algorithms.classifiers.bayes.showing import likelihood_plot
from algorithms.core.arrays import Floats
from algorithms.core.formats import abbreviated, readable
from algorithms.core.messages import Message, Translatable
from algorithms.data.attribute import Attribute
from algorithms.data.dataset import Dataset
from algorithms.schemes.scheme import Focus
from algorithms.views.base import Groups
from algorithms.views.plot import Axis, Bars, Plot
from algorithms.views.step import NamedValue, Step
from algorithms.views.table import Cell, Table

_MOST_ATTRIBUTES = 40
_MOST_LABELS = 40
_MOST_CLASSES = 20
_LARGEST_DENOMINATOR = 100_000


def bayes_steps(
    scheme: NaiveBayes, data: Dataset, model: BayesModel, focus: Focus
) -> Iterator[Step]:
    if focus.row is None:
        counted = model.inputs_of(data)
        yield _prior_step(model)
        for column, estimator in list(zip(counted.inputs, model.estimators, strict=True))[
            :_MOST_ATTRIBUTES
        ]:
            yield _estimate_step(counted, column, estimator)
    other = _counterpart(scheme).train(data)
    for number, row in focus.rows(data):
        yield _factor_step(scheme, model, number, model.inputs_of(row))
        yield _posterior_step(model, number, row)
        yield _comparison_step(scheme, model, other, row)


def _counterpart(scheme: NaiveBayes) -> NaiveBayes:
    """The textbook's settings beside Weka's, or Weka's beside any other."""
    if scheme.smoothing is Smoothing.WEKA:
        plain = not (scheme.use_kernels or scheme.discretize)
        return replace(scheme, smoothing=Smoothing.NONE, plain_normal=plain)
    return replace(scheme, smoothing=Smoothing.WEKA, plain_normal=False)


def _classes(model: BayesModel) -> tuple[str, ...]:
    return model.header.class_attribute.labels[:_MOST_CLASSES]


def _ratio(counts: LabelCounts, label: int, column: int) -> str:
    """4/6, or (4 + 1)/(6 + 2) with smoothing."""
    above, below = readable(counts.seen[label, column]), readable(counts.seen[:, column].sum())
    if not counts.added:
        return f"{above}/{below}"
    added_below = readable(counts.added * len(counts.seen))
    return f"({above} + {readable(counts.added)})/({below} + {added_below})"


def _prior_step(model: BayesModel) -> Step:
    classes, priors = _classes(model), model.priors
    table = Table(
        "",
        (Message("Class"), Message("Rows")),
        (classes, model.prior.seen[: len(classes), 0]),
    )
    return Step(
        Message("Count the rows of each class. Their shares are the priors."),
        formulas=tuple(
            f"P({name}) = {_ratio(model.prior, i, 0)} = {readable(priors[i])}"
            for i, name in enumerate(classes)
        ),
        tables=(table,),
        picture=_class_bars(Message("Prior"), classes, priors),
        given=(table,),
        figures=tuple(NamedValue(f"P({name})", float(priors[i])) for i, name in enumerate(classes)),
    )


def _estimate_step(data: Dataset, column: int, estimator: Estimator) -> Step:
    attribute, classes = data.attributes[column], data.class_attribute.labels[:_MOST_CLASSES]
    shown = slice(len(classes))
    rows: list[list[Cell]] = []
    if isinstance(estimator, LabelCounts):
        sentence = Message("Count each value of {name} in each class.", name=attribute.name)
        for index, label in enumerate(attribute.labels[:_MOST_LABELS]):
            rows.append([label, *estimator.seen[index, shown].tolist()])
        rows.append([Message("Total"), *estimator.seen.sum(axis=0)[shown].tolist()])
    elif isinstance(estimator, NormalCurves):
        sentence = Message("Fit a normal curve to {name} in each class.", name=attribute.name)
        rows.append([Message("Rows"), *estimator.weights[shown].tolist()])
        rows.append([Message("Mean"), *map(attribute.figure, estimator.means[shown])])
        deviations = map(attribute.figure, estimator.deviations[shown])
        rows.append([Message("Standard deviation"), *deviations])
    else:
        sentence = Message(
            "Place a small normal curve on each value of {name} in each class, and add them up.",
            name=attribute.name,
        )
    tables = (Table.of_rows("", (attribute.name, *classes), rows),) if rows else ()
    return Step(sentence, tables=tables, picture=likelihood_plot(data, column, estimator))


def _factor_step(scheme: NaiveBayes, model: BayesModel, number: int, row: Dataset) -> Step:
    classes = _classes(model)
    table: list[list[Cell]] = []
    notes: list[Translatable] = []
    terms: list[list[str]] = [[] for _ in classes]
    for column, estimator in list(zip(row.inputs, model.estimators, strict=True))[
        :_MOST_ATTRIBUTES
    ]:
        attribute, value = row.attributes[column], row.columns[column][0]
        evidence = f"{attribute.name} = {attribute.text(value)}"
        if math.isnan(value):
            table.append([evidence, *[Message("skipped")] * len(classes)])
            notes.append(
                Message("{name} is missing, so its factor is left out.", name=attribute.name)
            )
            continue
        factors = estimator.factors(row.columns[column])[:, 0]
        cells = []
        for index, name in enumerate(classes):
            term = cell = readable(factors[index])
            if isinstance(estimator, LabelCounts):
                term = _ratio(estimator, int(value), index)
                cell = f"{term} = {cell}"
            elif isinstance(estimator, NormalCurves):
                notes.append(_density_formula(attribute, name, value, estimator, index, cell))
            terms[index].append(term)
            cells.append(cell)
        table.append([evidence, *cells])
    if scheme.smoothing is Smoothing.TEXTBOOK:
        notes.insert(
            0, Message("Each ratio n/d becomes (n + kp)/(d + k), with k = {k}.", k=scheme.strength)
        )
    likelihoods = _likelihoods(model, row)
    written = [abbreviated(each, _MOST_ATTRIBUTES, " × ", total=len(row.inputs)) for each in terms]
    products = (
        f"P(X | {name}) = {written[i] or 1} = {_spelled(likelihoods[i])}"
        for i, name in enumerate(classes)
    )
    listed = Table.of_rows("", (Message("Value"), *classes), table)
    return Step(
        Message(
            "Row {number}: multiply the factors of its values, for each class.", number=number + 1
        ),
        formulas=(*notes, *products),
        tables=(listed,),
        picture=_class_bars(Message("Likelihood"), classes, likelihoods),
        given=(listed,),
        figures=tuple(
            NamedValue(f"P(X | {name})", float(likelihoods[i])) for i, name in enumerate(classes)
        ),
    )


def _density_formula(
    attribute: Attribute, name: str, value: float, curves: NormalCurves, index: int, factor: str
) -> Translatable:
    evidence = f"{attribute.name} = {attribute.text(value)}"
    # A density is for each millisecond, so its formula must count them.
    spell = attribute.figure_text if curves.precision else readable
    x, mean, sigma = map(spell, (value, curves.means[index], curves.deviations[index]))
    if not curves.precision:
        density = f"exp(−({x} − {mean})² / (2 × {sigma}²)) / (√(2π) × {sigma})"
        return f"P({evidence} | {name}) = {density} = {factor}"
    return Message(
        "P({evidence} | {name}) = the density of N({mean}, {sigma}²) over the step of {step} "
        "nearest {x} = {factor}",
        evidence=evidence,
        name=name,
        mean=mean,
        sigma=sigma,
        step=attribute.figure(curves.precision),
        x=x,
        factor=factor,
    )


def _likelihoods(model: BayesModel, row: Dataset) -> Floats:
    product = np.ones(len(model.priors))
    for column, estimator in zip(row.inputs, model.estimators, strict=True):
        product *= estimator.factors(row.columns[column])[:, 0]
    return product


def _spelled(value: float) -> str:
    """As a fraction too, where it is a simple one."""
    if 0 < value < 1:
        fraction = Fraction(value).limit_denominator(_LARGEST_DENOMINATOR)
        if math.isclose(fraction, value, rel_tol=1e-14):
            return f"{fraction} = {readable(value)}"
    return readable(value)


def _posterior_step(model: BayesModel, number: int, row: Dataset) -> Step:
    classes, priors = _classes(model), model.priors
    likelihoods, posteriors = _likelihoods(model, model.inputs_of(row)), model.distributions(row)[0]
    products = likelihoods * priors
    answer = model.predict(row)[0]
    formulas = [
        f"P({name} | X) = {readable(likelihoods[i])} × {readable(priors[i])} / "
        f"{readable(products.sum())} = {readable(posteriors[i])}"
        for i, name in enumerate(classes)
    ]
    headers = (Message("Likelihood"), Message("Prior"), Message("Product"), Message("Posterior"))
    columns = (column[: len(classes)] for column in (likelihoods, priors, products, posteriors))
    figures = [NamedValue(f"P({name} | X)", float(posteriors[i])) for i, name in enumerate(classes)]
    question = Message(
        "Row {number}: multiply by the priors, and scale the products to sum to 1.",
        number=number + 1,
    )
    if answer is None:
        sentence = Message(
            "Row {number} has a zero factor in every class, so it has no class.", number=number + 1
        )
    else:
        sentence = Message(
            "{question} The likeliest class is {name}.", question=question, name=answer
        )
        figures.append(NamedValue(Message("Prediction"), answer))
    table = Table(
        "",
        (Message("Class"), *headers),
        (classes, *columns),
        marked=(int(posteriors.argmax()),),
    )
    return Step(
        sentence,
        formulas=tuple(formulas),
        tables=(table,),
        picture=_class_bars(Message("Posterior"), classes, posteriors),
        given=(table.blanked(3, 4),),
        figures=tuple(figures),
        question=question,
    )


def _comparison_step(
    scheme: NaiveBayes, model: BayesModel, other: BayesModel, row: Dataset
) -> Step:
    weka, textbook = (model, other) if scheme.smoothing is Smoothing.WEKA else (other, model)
    classes = _classes(model)
    reasons = [
        Message(
            "Weka adds one to every count, the priors’ too, so that no value can rule a class out."
        )
    ]
    if any(isinstance(each, NormalCurves) and not each.precision for each in textbook.estimators):
        reasons.append(
            Message(
                "For numbers, Weka rounds to the mean gap between values and divides the variance "
                "by n. The textbook does not round, and divides by n − 1."
            )
        )
    columns = (each.distributions(row)[0, : len(classes)] for each in (textbook, weka))
    return Step(
        Message("The textbook’s posteriors beside Weka’s."),
        formulas=tuple(reasons),
        tables=(Table("", (Message("Class"), Message("Textbook"), "Weka"), (classes, *columns)),),
    )


def _class_bars(title: Message, classes: tuple[str, ...], heights: Floats) -> Plot:
    places = np.arange(len(classes), dtype=np.int32)
    bars = Bars(
        places.astype(np.float64), heights[: len(classes)], 0.6, groups=Groups("", places, classes)
    )
    return Plot(title, Axis(Message("Class"), classes), Axis(title), (bars,))
