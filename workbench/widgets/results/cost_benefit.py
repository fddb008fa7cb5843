"""The Cost/Benefit analysis of a result, with the controls of Weka's."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import product

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDoubleSpinBox, QGridLayout, QSlider, QWidget

from algorithms.core.formats import readable
from algorithms.core.messages import _
from algorithms.core.short_names import short_names
from algorithms.evaluation.cost_benefit import MAX_DECIMALS, CostBenefit
from algorithms.evaluation.costs import Costs, format_costs
from algorithms.evaluation.scores import Evaluation
from algorithms.views.plot import Plot
from workbench.drawing.cost_benefit import cost_plot, gains_plot
from workbench.drawing.labels import count_text
from workbench.drawing.palette import colour
from workbench.drawing.plot import draw_plot
from workbench.drawing.rendering import Drawing
from workbench.widgets.controls import (
    ShortLabel,
    button,
    column,
    combo,
    group_box,
    label,
    named,
    row,
    signals_blocked,
    tooltip,
)
from workbench.widgets.views.background import BackgroundTask
from workbench.widgets.views.controls import add_choice, add_labelled
from workbench.widgets.views.curves import MarkedCanvas
from workbench.widgets.views.figure import FigureWidget

_LARGEST = 1e12
_LONGEST_LABEL = 11
_CELLS = list(product(range(2), repeat=2))


@dataclass
class TypedCosts:
    """What was last typed, so that other results on the same class open with it."""

    target: str = ""
    # By the labels, the target and the result's own costs: the matrix, its kind and the population.
    matrices: dict[object, tuple[Costs, bool, float | None]] = field(default_factory=dict)


class _NumberBox(QDoubleSpinBox):
    """Shows no more decimals than it needs, and waits until a number has been typed in full."""

    def __init__(self, name: str, low: float, high: float, step: float = 1.0) -> None:
        super().__init__(decimals=4, minimum=low, maximum=high, singleStep=step)
        self.setKeyboardTracking(False)
        self.setAccessibleName(name)
        self.setFixedWidth(self.fontMetrics().horizontalAdvance("0" * 13))

    def textFromValue(self, value: float) -> str:
        return np.format_float_positional(value, trim="-").replace(
            ".", self.locale().decimalPoint()
        )


class _Chart(FigureWidget):
    canvas: MarkedCanvas

    def __init__(self, make: Callable[[CostBenefit, int | None], Plot]) -> None:
        super().__init__("", MarkedCanvas())
        self._make = make
        self.hint.setText(_("Drag to move the threshold"))
        self._marked: Callable[[], Plot] | None = None

    def show_analysis(self, analysis: CostBenefit) -> None:
        plot = self._make(analysis, None)
        self.title = str(plot.title)
        self.canvas.setAccessibleName(self.title)
        self.canvas.show_drawing(partial(draw_plot, plot))

    def mark(self, analysis: CostBenefit, place: int, y: float, remark: str) -> None:
        self._marked, self.remark = partial(self._make, analysis, place), remark
        point = float(analysis.population[place]), y
        self.canvas.marks = [(point, colour(analysis.curve.colour))]
        self.canvas.update()

    def saved_drawing(self) -> Drawing:
        return partial(draw_plot, self._marked()) if self._marked else super().saved_drawing()


class CostBenefitPage(QWidget):
    def __init__(self, evaluation: Evaluation, typed: TypedCosts) -> None:
        super().__init__()
        self._evaluation, self._typed = evaluation, typed
        self.analysis: CostBenefit | None = None
        self.place = 0
        self._making = BackgroundTask(self)
        self._making.done.connect(self._show)
        self.charts = _Chart(gains_plot), _Chart(cost_plot)
        top, labels = row(), evaluation.predictions.data.class_attribute.labels
        self.target = add_choice(top, _("Class"), labels)
        if typed.target in labels:
            self.target.setCurrentIndex(labels.index(typed.target))
        self.slider = named(QSlider(Qt.Orientation.Horizontal), _("Threshold"))
        top.addWidget(self.slider, 6)
        self.total = _NumberBox("", 0.0001, _LARGEST)
        add_labelled(top, _("Total population"), self.total)
        self.best = button("", self._go_to_best, "primary")
        top.addWidget(self.best)
        self.reading = ShortLabel("heading")
        boxes = row(self._threshold_box(), self._confusion_box(), self._cost_box())
        charts = row(*self.charts)
        self.setLayout(column(top, charts, boxes, self.reading, grow=charts))
        self.target.currentIndexChanged.connect(self._analyse)
        self.slider.valueChanged.connect(self._go_to)
        for chart in self.charts:
            chart.canvas.pointed.connect(partial(self._find, CostBenefit.at_population))
        self.kind.currentIndexChanged.connect(self._read_costs)
        for box in (*self.costs, self.total):
            box.valueChanged.connect(self._read_costs)
        self._analyse()

    def _threshold_box(self) -> QWidget:
        self.population = _NumberBox(_("% of population"), 0, 100, 5)
        self.recall = _NumberBox(_("% of target"), 0, 100, 5)
        self.score = _NumberBox(_("Score threshold"), 0, 1, 0.05)
        self.score.setDecimals(MAX_DECIMALS)
        finders = CostBenefit.at_population, CostBenefit.at_target, CostBenefit.at_threshold
        grid = QGridLayout()
        for line, box in enumerate((self.population, self.recall, self.score)):
            box.valueChanged.connect(partial(self._find, finders[line], typed=box))
            grid.addWidget(label(box.accessibleName()), line, 0)
            grid.addWidget(box, line, 1)
        return group_box(_("Threshold"), grid)

    def _confusion_box(self) -> QWidget:
        self.counts = [label() for _cell in _CELLS]
        self._names = [label(), label()], [label(), label()]
        return group_box(_("Confusion matrix"), self._matrix(self.counts, self._names[0]))

    def _cost_box(self) -> QWidget:
        self.costs = [
            _NumberBox(_("Actual {row}, predicted {column}", row="ab"[i], column="ab"[j]), *limits)
            for (i, j), limits in zip(_CELLS, [(-_LARGEST, _LARGEST)] * 4, strict=True)
        ]
        self.kind = combo(_("Cost/Benefit"), [_("Cost"), _("Benefit")])
        grid = self._matrix(self.costs, self._names[1])
        grid.addWidget(self.kind, 0, 0)
        return group_box(_("Cost matrix"), grid)

    @staticmethod
    def _matrix(cells: Sequence[QWidget], names: Sequence[QWidget]) -> QGridLayout:
        grid = QGridLayout()
        for side, letter in enumerate("ab"):
            grid.addWidget(label(_("Predicted ({letter})", letter=letter), "muted"), 0, side + 1)
            grid.addWidget(names[side], side + 1, 0)
        for (i, j), cell in zip(_CELLS, cells, strict=True):
            grid.addWidget(cell, i + 1, j + 1)
        return grid

    def _analyse(self) -> None:
        """Another class starts from the result's own costs: those typed were for the last one."""
        self._making.start(partial(CostBenefit.of, self._evaluation, self.target.currentIndex()))

    def _show(self, analysis: CostBenefit) -> None:
        labels, code = (
            self._evaluation.predictions.data.class_attribute.labels,
            analysis.curve.colour,
        )
        names = labels[code], labels[1 - code] if len(labels) == 2 else _("Others")
        measure = self.fontMetrics().horizontalAdvance
        short = short_names(names, measure("0" * _LONGEST_LABEL), measure)
        for letter, name, shown, of_counts, of_costs in zip(
            "ab", names, short, *self._names, strict=True
        ):
            # A laptop's screen has room for the names only once.
            of_counts.setText(_("Actual ({letter}): {name}", letter=letter, name=shown))
            of_costs.setText(_("Actual ({letter})", letter=letter))
            for heading in (of_counts, of_costs):
                heading.setToolTip(tooltip(name))
        self._typed.target = labels[code]
        if typed := self._typed.matrices.get(self._key(analysis)):
            analysis = replace(analysis, costs=typed[0], is_benefit=typed[1], total=typed[2])
        with signals_blocked(*self.costs, self.total, self.kind, self.slider):
            for (i, j), box in zip(_CELLS, self.costs, strict=True):
                box.setValue(analysis.costs[i][j])
            self.total.setValue(analysis.total or analysis.tested)
            self.kind.setCurrentIndex(int(analysis.is_benefit))
            self.slider.setMaximum(len(analysis.thresholds) - 1)
        self.place = analysis.at_threshold(0.5)
        self.charts[0].show_analysis(analysis)
        self._show_costs(analysis)

    def _key(self, analysis: CostBenefit) -> object:
        labels = self._evaluation.predictions.data.class_attribute.labels
        return labels, analysis.curve.colour, self._evaluation.costs

    def _read_costs(self) -> None:
        if self.analysis:
            hit, miss, alarm, rejection = (box.value() for box in self.costs)
            costs, is_benefit = ((hit, miss), (alarm, rejection)), self.kind.currentIndex() == 1
            is_scaled = self.total.value() != round(self.analysis.tested, self.total.decimals())
            total = self.total.value() if is_scaled else None
            self._typed.matrices[self._key(self.analysis)] = costs, is_benefit, total
            self._show_costs(
                replace(self.analysis, costs=costs, is_benefit=is_benefit, total=total)
            )

    def _show_costs(self, analysis: CostBenefit) -> None:
        self.analysis = analysis
        self.best.setText(
            _("Maximize Cost/Benefit") if analysis.is_benefit else _("Minimize Cost/Benefit")
        )
        self.charts[1].show_analysis(analysis)
        self._go_to(self.place)

    def _go_to_best(self) -> None:
        if self.analysis:
            self._go_to(self.analysis.best)

    def _find(
        self,
        finder: Callable[[CostBenefit, float], int],
        value: float,
        _up: float = 0.0,
        typed: QWidget | None = None,
    ) -> None:
        if self.analysis:
            self._go_to(finder(self.analysis, value), typed)

    def _go_to(self, place: int, typed: QWidget | None = None) -> None:
        """The box that was typed in keeps its number, or its arrows could never pass a wide gap."""
        if not (analysis := self.analysis):
            return
        self.place = place
        shares = analysis.population[place], analysis.target[place]
        score = analysis.stated_threshold(place)
        values = (*(round(float(share), 2) for share in shares), min(score, 1.0))
        with signals_blocked(self.slider, self.population, self.recall, self.score):
            self.slider.setValue(place)
            for box, value in zip((self.population, self.recall, self.score), values, strict=True):
                if box is not typed:
                    box.setValue(0.0 if math.isnan(value) else value)
        for text, count in zip(self.counts, analysis.confusion(place).flat, strict=True):
            text.setText(count_text(count))
        figures = _(
            "Cost/Benefit: {cost}   Random: {random}   Gain over random: {gain}   "
            "Lift: {lift}   Accuracy: {accuracy}%",
            cost=readable(analysis.cost[place], 2),
            random=readable(analysis.random[place], 2),
            gain=readable(analysis.gain(place), 2),
            lift=readable(analysis.lift[place], 2),
            accuracy=readable(analysis.accuracy(place), 2),
        )
        reached = _(
            "{population}% of the population holds {target}% of the target.",
            population=readable(shares[0], 2),
            target=readable(shares[1], 2),
        )
        self.reading.setText(figures)
        settings = _(
            "Score threshold: {score}. {kind}: {costs}.",
            score=analysis.threshold_text(place),
            kind=self.kind.currentText(),
            costs=format_costs(analysis.costs),
        )
        for chart, y in zip(self.charts, (shares[1], analysis.cost[place]), strict=True):
            chart.mark(analysis, place, float(y), f"{settings} {reached} {figures}")
