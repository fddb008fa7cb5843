"""Error against size, along the nested trees of cost-complexity pruning."""

from dataclasses import dataclass

from algorithms.core.arrays import Floats
from algorithms.core.messages import Message, Translatable
from algorithms.core.stored import Stored
from algorithms.views.plot import Axis, Guide, Layer, Line, Plot
from algorithms.views.table import Table

_MOST_DOTS = 40


@dataclass(frozen=True, eq=False)
class PruningCurve(Stored, tag="simplecart.pruning-curve/1"):
    """The nested trees, from the largest to the root alone. Errors are per row."""

    measure: Message
    prices: Floats
    leaves: Floats
    training: Floats
    tested: Floats  # by cross-validation; empty if the price was given
    spreads: Floats  # standard errors of `tested`
    chosen: int

    def plot(self) -> Plot:
        few = len(self.leaves) <= _MOST_DOTS
        layers: list[Layer] = [
            Line(self.leaves, self.training, dots=few, name=Message("Training"), colour=0)
        ]
        if len(self.tested):
            name, spreads = Message("Cross-validation"), self.spreads if few else None
            layers.append(Line(self.leaves, self.tested, few, errors=spreads, name=name, colour=1))
        layers.append(Guide(x=float(self.leaves[self.chosen]), name=Message("Chosen")))
        axes = Axis(Message("Leaves")), Axis(self.measure)
        return Plot(Message("Error against size"), *axes, tuple(layers))

    def table(self, rows: slice = slice(None)) -> Table:
        columns: dict[Translatable, Floats] = {
            "α": self.prices,
            Message("Leaves"): self.leaves,
            Message("Training"): self.training,
        }
        if len(self.tested):
            columns[Message("Cross-validation")] = self.tested
            columns[Message("Standard error")] = self.spreads
        shown = tuple(column[rows] for column in columns.values())
        return Table(self.measure, tuple(columns), shown, marked=(self.chosen - (rows.start or 0),))
