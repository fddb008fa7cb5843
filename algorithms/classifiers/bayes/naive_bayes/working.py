"""The working of naive Bayes: counts, each factor, the products and the posteriors."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction

import numpy as np

from algorithms.classifiers.bayes.naive_bayes.model import (
    BayesModel,
    DiscreteEstimator,
    Estimator,
    NormalEstimator,
    likelihood_plot,
)
from algorithms.core.arrays import Floats
from algorithms.core.formats import readable
from algorithms.core.messages import Message, Translatable
from algorithms.data.attribute import Attribute
from algorithms.data.dataset import Dataset
from algorithms.filters.working import listed_intervals, variance_rule
from algorithms.views import expression
from algorithms.views.base import Groups
from algorithms.views.expression import (
    Expression,
    Slip,
    best,
    fraction,
    highest_is_tied,
    symbol,
    total,
)
from algorithms.views.figure import Figure
from algorithms.views.plot import Axis, Bars, Plot
from algorithms.views.step import Step, in_play, with_rules
from algorithms.views.table import Cell, Table

_MAX_ATTRIBUTES_SHOWN = 40
_MAX_LABELS_SHOWN = 40
_MAX_CLASSES_SHOWN = 20
_MAX_DENOMINATOR = 100_000


def comparison_step(textbook: BayesModel, weka: BayesModel, row: Dataset) -> Step:
    classes = _classes(weka)
    reasons = [
        Message(
            "Weka adds one to every count, the priors’ too, so that no value can rule a class out."
        )
    ]
    if any(
        isinstance(each, NormalEstimator) and not each.precision for each in textbook.estimators
    ):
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


def prior_figures(model: BayesModel) -> tuple[Figure, ...]:
    return tuple(
        Figure(f"P({name})", model.priors[i], f"prior {i + 1}", _ratio(model.prior, i, 0))
        for i, name in enumerate(_classes(model))
    )


def training_steps(model: BayesModel, data: Dataset, priors: Sequence[Figure]) -> Iterator[Step]:
    counted = model.inputs_of(data)
    yield replace(
        _prior_step(model, priors),
        lit=in_play(data, columns=[data.index_of(data.class_attribute.name)]),
    )
    for column, estimator in zip(
        counted.inputs[:_MAX_ATTRIBUTES_SHOWN], model.estimators, strict=False
    ):
        yield _estimate_step(counted, column, estimator)


def prediction_steps(
    model: BayesModel, priors: Sequence[Figure], k: float | None, number: int, row: Dataset
) -> list[Step]:
    """`k` is that of the textbook's smoothing, if it is used."""
    step, likelihoods = _factor_step(model, k, number, model.inputs_of(row))
    return [step, _posterior_step(model, number, row, likelihoods, priors)]


def _classes(model: BayesModel) -> tuple[str, ...]:
    return model.header.class_attribute.labels[:_MAX_CLASSES_SHOWN]


def _ratio(estimator: DiscreteEstimator, label: int, column: int) -> Expression:
    """4/6, or (4 + 1)/(6 + 2) with smoothing."""
    above, below = estimator.counts[label, column], estimator.counts[:, column].sum()
    plain, added = fraction(above, below), estimator.pseudocount
    if not added:
        return plain
    smoothed = fraction(total([above, added]), total([below, added * len(estimator.counts)]))
    return smoothed.unless(Slip.NO_SMOOTHING, plain)


def _count_rule(estimators: Sequence[Estimator], k: float | None = None) -> Translatable:
    added = next((x.pseudocount for x in estimators if isinstance(x, DiscreteEstimator)), 0)
    if not added:
        return ""
    return Message("Add {added} to every count.", added=added) if k is None else _smoothing_rule(k)


def _number_rule(model: BayesModel, row: Dataset) -> tuple[Translatable, tuple[Table, ...]]:
    """How a number gives its factor, and what of that cannot be found by hand."""
    numbers = [
        (row.attributes[column], row.columns[column][:1], estimator)
        for column, estimator in zip(
            row.inputs[:_MAX_ATTRIBUTES_SHOWN], model.estimators, strict=False
        )
        if model.header.attributes[column].is_numeric and not math.isnan(row.columns[column][0])
    ]
    if not numbers:
        return "", ()
    classes, first = _classes(model), numbers[0][2]
    rows: list[Sequence[Cell]]
    headers: Sequence[Translatable]
    if isinstance(first, DiscreteEstimator):
        rule, headers = Message("Count each number by its interval."), [Message("Intervals")]
        rows = [(each.name, listed_intervals(each.labels)) for each, *_rest in numbers]
    elif not isinstance(first, NormalEstimator):
        rule, headers = Message("The factor of each number is given."), classes
        rows = [
            (each.name, *kernels.factors(value)[: len(classes), 0].tolist())
            for each, value, kernels in numbers
        ]
    elif first.precision:
        rule = Message(
            "As in Weka, a number is rounded to x, a multiple of h. Its factor is "
            "(Φ((x + h/2 − μ)/σ) − Φ((x − h/2 − μ)/σ)) / h, where Φ is the standard normal "
            "distribution function."
        )
        headers = "x", "h"
        rows = [
            (each.name, *map(each.figure, (curves.rounded(value)[0], curves.precision)))
            for each, value, curves in numbers
            if isinstance(curves, NormalEstimator)
        ]
    else:
        density = Message("A number’s factor is the normal density in the class.")
        return with_rules(density, variance_rule()), ()
    return rule, (Table.of_rows("", (Message("Attribute"), *headers), rows),)


def _smoothing_rule(k: float) -> Message:
    return Message("Each ratio n/d becomes (n + kp)/(d + k), with k = {k}.", k=k)


def _prior_step(model: BayesModel, priors: Sequence[Figure]) -> Step:
    classes = _classes(model)
    table = Table(
        "", (Message("Class"), Message("Rows")), (classes, model.prior.counts[: len(classes), 0])
    )
    title = Message("Count the rows of each class. Their shares are the priors.")
    rule = _count_rule([model.prior])
    return Step(
        title,
        formulas=tuple(prior.equation() for prior in priors),
        tables=(table,),
        picture=_class_bars(Message("Prior"), classes, model.priors),
        given=(table,),
        figures=tuple(priors),
        key="priors",
        task=with_rules(title, rule),
        stated=() if rule else None,
    )


def _estimate_step(data: Dataset, column: int, estimator: Estimator) -> Step:
    attribute, classes = data.attributes[column], data.class_attribute.labels[:_MAX_CLASSES_SHOWN]
    shown = slice(len(classes))
    rows: list[list[Cell]] = []
    if isinstance(estimator, DiscreteEstimator):
        sentence = Message("Count each value of {name} in each class.", name=attribute.name)
        for index, label in enumerate(attribute.labels[:_MAX_LABELS_SHOWN]):
            rows.append([label, *estimator.counts[index, shown].tolist()])
        rows.append([Message("Total"), *estimator.counts.sum(axis=0)[shown].tolist()])
    elif isinstance(estimator, NormalEstimator):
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
    tables = (Table.of_rows("", (attribute.name, *classes), rows),) * bool(rows)
    task: Translatable = ""
    stated = None
    if isinstance(estimator, NormalEstimator) and estimator.precision:
        # Which way Weka rounds a half depends on its last bit, so a student cannot find these.
        task = Message(
            "Use this mean μ and deviation σ of {name}. They are Weka’s, from rounded values and "
            "a variance divided by n.",
            name=attribute.name,
        )
        # Apart from the counts of rows, which would tell the priors.
        tables = tuple(Table.of_rows("", tables[0].headers, part) for part in (rows[:1], rows[1:]))
        stated = tables[1:]
    elif isinstance(estimator, NormalEstimator):
        task = with_rules(sentence, variance_rule())
    return Step(
        sentence,
        tables=tables,
        picture=likelihood_plot(data, column, estimator),
        lit=in_play(data, columns=[column]),
        key="counts",
        task=task,
        stated=stated,
    )


def _factor_step(
    model: BayesModel, k: float | None, number: int, row: Dataset
) -> tuple[Step, list[Figure]]:
    classes = _classes(model)
    table: list[list[Cell]] = []
    notes: list[Translatable] = []
    terms: list[list[Figure]] = [[] for _ in classes]
    has_zero, told = False, set[str]()
    for column, estimator in zip(
        row.inputs[:_MAX_ATTRIBUTES_SHOWN], model.estimators, strict=False
    ):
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
            key, place = f"factor {len(table) + 1}.{index + 1}", (0, len(table), index + 1)
            ratio, cell = None, readable(factors[index])
            if isinstance(estimator, DiscreteEstimator):
                ratio = _ratio(estimator, int(value), index)
                cell = f"{ratio} = {cell}"
                has_zero |= not estimator.counts[int(value), index]
            elif isinstance(estimator, NormalEstimator):
                notes.append(_density_formula(attribute, name, value, estimator, index, cell))
            else:  # a kernel's factor is stated, so it is no question
                cell = f"f({attribute.text(value)}) = {cell}"
                told.add(key)
            terms[index].append(
                Figure(f"P({evidence} | {name})", factors[index], key, ratio, place)
            )
            cells.append(cell)
        table.append([evidence, *cells])
    if k is not None:
        notes.insert(0, _smoothing_rule(k))
    likelihoods = _likelihoods(model, row)
    more = [symbol("…")] * (len(row.inputs) > _MAX_ATTRIBUTES_SHOWN)
    figures, products = [], []
    for i, name in enumerate(classes):
        followed = expression.product(each.term for each in terms[i])
        figures.append(Figure(f"P(X | {name})", likelihoods[i], f"likelihood {i + 1}", followed))
        written = expression.product([*(each.expression or each.term for each in terms[i]), *more])
        products.append(figures[i].written(figures[i].name, written, *_as_fraction(likelihoods[i])))
    listed = Table.of_rows("", (Message("Value"), *classes), table)
    title = Message(
        "Row {number}: multiply the factors of its values, for each class.", number=number + 1
    )
    count_rule, (number_rule, stated) = _count_rule(model.estimators, k), _number_rule(model, row)
    step = Step(
        title,
        formulas=(*notes, *products),
        tables=(listed,),
        picture=_class_bars(Message("Likelihood"), classes, likelihoods),
        given=(listed,),
        figures=tuple(figures),
        key="likelihoods",
        task=with_rules(title, count_rule, number_rule),
        stated=stated if count_rule or number_rule else None,
        cells=tuple(each for of_class in terms for each in of_class if each.key not in told),
        case="zero count" * has_zero,
    )
    return step, figures


def _density_formula(
    attribute: Attribute, name: str, value: float, curves: NormalEstimator, index: int, factor: str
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


def _as_fraction(value: float) -> list[Expression]:
    """Where it is a simple one."""
    if 0 < value < 1:
        simple = Fraction(value).limit_denominator(_MAX_DENOMINATOR)
        if math.isclose(simple, value, rel_tol=1e-14):
            return [fraction(simple.numerator, simple.denominator)]
    return []


def _posterior_figures(
    classes: Sequence[str],
    posteriors: Floats,
    likelihoods: Sequence[Figure],
    priors: Sequence[Figure],
) -> tuple[list[Figure], list[Figure]]:
    """The products, and then the posteriors."""
    pairs = [one.term * other.term for one, other in zip(likelihoods, priors, strict=True)]
    products = [
        Figure.of(f"P(X | {name}) P({name})", f"product {i + 1}", pairs[i], (0, i, 3))
        for i, name in enumerate(classes)
    ]
    whole, no_priors = (total(each.term for each in part) for part in (products, likelihoods))
    figures = []
    for i, name in enumerate(classes):
        share = (products[i].term / whole).unless(Slip.NOT_SCALED, products[i].term)
        share = share.unless(Slip.NO_PRIOR, likelihoods[i].term / no_priors)
        figures.append(
            Figure(f"P({name} | X)", posteriors[i], f"posterior {i + 1}", share, (0, i, 4))
        )
    return products, figures


def _posterior_step(
    model: BayesModel,
    number: int,
    row: Dataset,
    factors: Sequence[Figure],
    shares: Sequence[Figure],
) -> Step:
    classes, priors = _classes(model), model.priors
    likelihoods, posteriors = _likelihoods(model, model.inputs_of(row)), model.distributions(row)[0]
    products = likelihoods * priors
    answer = model.predict(row)[0]
    cells, figures = _posterior_figures(classes, posteriors, factors, shares)
    formulas = [
        each.written(each.name, factors[i].term * shares[i].term / products.sum())
        for i, each in enumerate(figures)
    ]
    headers = (Message("Likelihood"), Message("Prior"), Message("Product"), Message("Posterior"))
    columns = (column[: len(classes)] for column in (likelihoods, priors, products, posteriors))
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
        likeliest, tied = (
            best(zip(classes, (x.term for x in figures), strict=True)),
            highest_is_tied(posteriors),
        )
        figures.append(Figure(Message("Prediction"), answer, "prediction", likeliest, tied=tied))
    table = Table(
        "", (Message("Class"), *headers), (classes, *columns), marked=(int(posteriors.argmax()),)
    )
    return Step(
        sentence,
        formulas=tuple(formulas),
        tables=(table,),
        picture=_class_bars(Message("Posterior"), classes, posteriors),
        given=(table.blanked(3, 4),),
        figures=tuple(figures),
        question=question,
        key="posteriors",
        cells=tuple(cells),
    )


def _class_bars(title: Message, classes: tuple[str, ...], heights: Floats) -> Plot:
    places = np.arange(len(classes), dtype=np.int32)
    bars = Bars(
        places.astype(np.float64), heights[: len(classes)], 0.6, groups=Groups("", places, classes)
    )
    return Plot(title, Axis(Message("Class"), classes), Axis(title), (bars,))
