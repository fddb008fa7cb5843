"""The two plots of a cost/benefit analysis."""

import numpy as np

from algorithms.core.arrays import Floats
from algorithms.core.formats import readable
from algorithms.core.messages import Message
from algorithms.evaluation.cost_benefit import CostBenefit
from algorithms.views.plot import Axis, Layer, Line, Plot, Points
from workbench.drawing.curves import spread_places


def gains_plot(analysis: CostBenefit, place: int | None = None) -> Plot:
    title = Message("Gains chart: {name}", name=analysis.curve.name)
    return _plot(analysis, title, Message("% of target"), analysis.target, place)


def cost_plot(analysis: CostBenefit, place: int | None = None) -> Plot:
    title = Message("Cost/Benefit curve: {name}", name=analysis.curve.name)
    name = Message("Benefit") if analysis.is_benefit else Message("Cost")
    return _plot(analysis, title, name, analysis.cost, place)


def _plot(analysis: CostBenefit, title: Message, name: Message, y: Floats, at: int | None) -> Plot:
    x, ends = analysis.population, [0, -1]
    kept = np.union1d(spread_places(len(x)), [analysis.best])
    curve = analysis.curve
    layers: list[Layer] = [
        Line(x[kept], y[kept], name=curve.name, colour=curve.colour),
        Line(x[ends], y[ends], dashed=True, name=Message("Random"), colour=-1),
    ]
    if at is not None:
        layers.append(Points(x[[at]], y[[at]], texts=(readable(y[at], 2),), colour=curve.colour))
    return Plot(title, Axis(Message("% of population")), Axis(name), tuple(layers))
