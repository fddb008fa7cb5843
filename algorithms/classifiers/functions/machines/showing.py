"""Support vector machines as text, pictures and working."""

from collections.abc import Iterator

import numpy as np

from algorithms.classifiers.functions.machines.smo import InputScaling, MachinesModel, PairMachine
from algorithms.classifiers.functions.regression_views import effect_bars
from algorithms.classifiers.functions.regression_working import weighted_sum
from algorithms.core.formats import aligned, readable, rounded
from algorithms.core.messages import Message
from algorithms.data.dataset import Dataset
from algorithms.schemes.scheme import Focus
from algorithms.views.base import Alternatives, Groups, View
from algorithms.views.plot import Axis, Guide, Plot, Points
from algorithms.views.step import NamedValue, Step
from algorithms.views.table import Table

_MOST_MACHINES = 28
_MOST_POINTS = 2_000
_MOST_VECTORS_PRINTED = 2_000
_PREFIXES = {InputScaling.NORMALIZE: "(normalized) ", InputScaling.STANDARDIZE: "(standardized) "}


def machines_text(model: MachinesModel) -> str:
    parts = (_machine_text(model, machine) for machine in model.machines)
    return f"SMO\n\nKernel used:\n  {model.kernel.text()}\n\n" + "\n".join(parts)


def machines_views(model: MachinesModel, rows: Dataset) -> list[View]:
    if not model.machines:
        return []
    rows = rows.thinned(_MOST_POINTS)
    shown, prompt = model.machines[:_MOST_MACHINES], Message("Classes")
    outputs = model.outputs(model.points(rows))
    margins = tuple(_margin_plot(rows, *pair) for pair in zip(shown, outputs, strict=False))
    views: list[View] = [Alternatives(Message("Margin"), prompt, margins)]
    if model.kernel.is_linear:
        labels, names = rows.class_attribute.labels, model.encoding.names
        bars = tuple(
            effect_bars(
                _title(rows, m),
                Message("Weight"),
                names,
                m.weights,
                labels,
                (m.second, m.first),
            )
            for m in shown
        )
        views.append(Alternatives(Message("Weights"), prompt, bars))
    return views


def machines_steps(data: Dataset, model: MachinesModel, focus: Focus) -> Iterator[Step]:
    labels = data.class_attribute.labels
    for number, row in focus.rows(data) if model.machines else ():
        point = model.points(row)
        raw = np.array([column[0] for column in model.encoding.columns(row)])
        headers = (Message("Attribute"), Message("Value"), Message("Rescaled"))
        yield Step(
            Message("Turn row {number} into numbers, and rescale them.", number=number + 1),
            tables=(Table("", headers, (model.encoding.names, raw, point[0])),),
        )
        outputs = model.outputs(point)[:, 0].tolist()
        for machine, output in zip(model.machines[:_MOST_MACHINES], outputs, strict=False):
            values = point[0]
            if not model.kernel.is_linear:
                values = model.kernel.table(model.vectors[machine.support], point)[:, 0]
            rule = "f(x) = b + w · x" if model.kernel.is_linear else "f(x) = b + Σ αᵢ yᵢ K(xᵢ, x)"
            total = weighted_sum(machine.bias, machine.weights, values)
            yield Step(
                Message(
                    "An output above 0 votes for {second}, and any other for {first}.",
                    first=labels[machine.first],
                    second=labels[machine.second],
                ),
                formulas=(rule, f"f(x) = {total} = {readable(output)}"),
                figures=(NamedValue("f(x)", output),),
            )
        shares = model.distributions(row)[0]
        best = int(shares.argmax())
        columns = (Message("Class"), Message("Share of the vote"))
        table = Table("", columns, (labels, shares), marked=(best,))
        yield Step(
            Message("{name} has the largest share of the vote.", name=labels[best]),
            tables=(table,),
            given=(table.blanked(),),
            figures=(NamedValue(Message("Prediction"), labels[best]),),
            question=Message("Which class wins the vote?"),
        )


def _title(data: Dataset, machine: PairMachine) -> str:
    labels = data.class_attribute.labels
    return f"{labels[machine.first]}, {labels[machine.second]}"


def _margin_plot(rows: Dataset, machine: PairMachine, outputs: np.ndarray) -> Plot:
    target, pair = rows.class_attribute, (machine.first, machine.second)
    among = np.isin(rows.target, pair)
    classes = rows.target[among].astype(np.int32)
    jitter = np.random.default_rng(0).uniform(-0.3, 0.3, len(classes))
    groups = Groups(target.name, classes, target.labels)
    return Plot(
        _title(rows, machine),
        Axis(Message("Output of the machine; the margin runs from −1 to 1")),
        Axis(ticks=tuple(target.labels[label] for label in pair)),
        (
            *(Guide(x=edge) for edge in (-1.0, 0.0, 1.0)),
            Points(outputs[among], (classes == machine.second) + jitter, groups),
        ),
    )


def _machine_text(model: MachinesModel, machine: PairMachine) -> str:
    lines = [f"Classifier for classes: {_title(model.header, machine)}\n\nBinarySMO\n"]
    if model.kernel.is_linear:
        lines.append("Machine linear: showing attribute weights, not support vectors.\n")
        prefix = _PREFIXES.get(model.rescaling, "")
        terms = [
            (w, name) for w, name in zip(machine.weights, model.encoding.names, strict=True) if w
        ]
        for place, (weight, name) in enumerate(terms):
            lines.append(f"{' + ' if place else '   '}{aligned(weight, 12, 4)} * {prefix}{name}")
    else:
        printed = machine.support[:_MOST_VECTORS_PRINTED]
        for place, (weight, row) in enumerate(zip(machine.weights, printed, strict=False)):
            sign = " - " if weight < 0 else " + " if place else "   "
            cells = "".join(f"{rounded(value, 6)} " for value in model.vectors[row].tolist())
            lines.append(f"{sign}{aligned(abs(weight), 12, 4)} * <{cells}> * X]")
        if len(printed) < len(machine.support):
            lines.append(f"   ... {len(machine.support) - len(printed)} more")
    lines.append(f"{' - ' if machine.bias < 0 else ' + '}{aligned(abs(machine.bias), 12, 4)}\n")
    if not model.kernel.is_linear:
        lines.append(f"Number of support vectors: {len(machine.support)}\n")
    if machine.calibrator:
        lines.append(f"Calibration model fit to the output:\n{machine.calibrator.text()}")
    return "\n".join(lines)
