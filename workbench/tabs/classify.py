"""The Classify tab, and its More options dialog."""

from contextlib import suppress
from dataclasses import replace
from itertools import product
from typing import NamedTuple

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QSpinBox, QTableWidget, QTableWidgetItem, QWidget

from algorithms.classifiers.base import Classifier
from algorithms.classifiers.trees.user_classifier import UserClassifier
from algorithms.core.formats import exact
from algorithms.core.messages import N_, PukekoError, _
from algorithms.data.dataset import Dataset
from algorithms.evaluation.costs import Costs, check_costs, parse_costs
from algorithms.evaluation.modes import CrossValidation, PercentageSplit, SuppliedSet, TrainingSet
from algorithms.runs.classify import ClassifyRequest
from algorithms.schemes.scheme import Scheme
from workbench.tabs.run_tab import RunTab
from workbench.widgets.controls import (
    as_widget,
    button,
    check_box,
    column,
    label,
    named,
    row,
    tooltip,
)
from workbench.widgets.data_controls import ClassBox
from workbench.widgets.dialogs import Dialog
from workbench.widgets.mode_box import ModeBox
from workbench.widgets.notice import Notice
from workbench.workspace.document import Run
from workbench.workspace.session import Session

_MODES = {
    TrainingSet: N_("Use training set"),
    SuppliedSet: N_("Supplied test set"),
    CrossValidation: N_("Cross-validation"),
    PercentageSplit: N_("Percentage split"),
}
_MAX_COST_CLASSES = 100
_TEXTBOOK_ROWS = 30  # a table this small is for working out gains, on all its rows


class ClassifyTab(RunTab):
    name = "classify"
    families = ("classifier",)
    default = "J48 -C 0.25 -M 2"
    modes: ModeBox

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.use_modes(ModeBox(session, self.name, _("Test options"), _MODES, CrossValidation))
        self.more = button(_("More options…"), self._open_more)
        self.sweep = button(_("Sweep…"), self._open_sweep)
        self.sweep.setToolTip(
            tooltip(_("Vary an option, the amount of training data or noise, and plot the figures"))
        )
        self.modes.add(as_widget(row(self.more, self.sweep)))
        self.pane.scheme_edited.connect(self._run_edited)
        self.class_box = ClassBox(session)
        self.controls.addWidget(self.class_box)

    def request(self, scheme: Scheme, data: Dataset) -> ClassifyRequest:
        assert isinstance(scheme, Classifier)
        settings = self.session.settings(self.name)
        return ClassifyRequest(
            scheme=scheme,
            data=data,
            history=self.session.history,
            mode=self.modes.mode(),
            costs=settings.costs_for(_class_labels(data)),
            show_predictions=settings.show_predictions,
        )

    def start_run(self) -> None:
        """Splits chosen with every row in sight cannot be cross-validated fairly."""
        data = self.session.data
        with suppress(PukekoError):
            is_new_tree = self.bar.value() == UserClassifier()
            has_spare_rows = data is not None and len(data) > _TEXTBOOK_ROWS
            if is_new_tree and has_spare_rows and isinstance(self.modes.mode(), CrossValidation):
                self.modes.choose(PercentageSplit)
        super().start_run()

    def reapply(self, run: Run) -> None:
        super().reapply(run)
        if isinstance(request := run.result.request, ClassifyRequest):
            self._keep_options(request.show_predictions, request.costs, _class_labels(request.data))

    def _run_edited(self, scheme: Classifier) -> None:
        """On the data and under the test of the result on show, whatever has changed since."""
        run = self.pane.runs[0]
        for other in self.session.workspace.runs:
            if other is not run and isinstance(other.result.request.scheme, UserClassifier):
                self.session.keep_run(other.number)  # or this trial would replace another tree
        self.bar.set_scheme(scheme)
        self.run_request(replace(run.result.request, scheme=scheme), like=run, trial=True)

    def _open_sweep(self) -> None:
        """It starts from the sweep on show, or else from the latest."""
        from algorithms.experiments.sweep import SIZE, Sweep
        from algorithms.experiments.sweep_request import SweepRequest
        from workbench.widgets.sweep import SweepDialog

        earlier = [run.result.request for run in (*self.session.workspace.runs, *self.pane.runs)]
        sweeps = [each.sweep for each in earlier if isinstance(each, SweepRequest)]
        try:
            request = SweepRequest(
                scheme=self.bar.value(),
                data=self.session.ready_table().data,
                history=self.session.history,
                mode=self.modes.mode(),
                sweep=Sweep(SIZE, "100"),
            )
            request.experiment()
            dialog = SweepDialog(request, sweeps[-1] if sweeps else None, self)
        except PukekoError as error:
            self.show_error(error)
            return
        dialog.chosen.connect(self.run_request)
        dialog.open()

    def _keep_options(self, show: bool, costs: Costs | None, labels: tuple[str, ...]) -> None:
        self.session.set_settings(
            self.name, show_predictions=show, costs=costs, cost_labels=labels if costs else ()
        )

    def _open_more(self) -> None:
        modes, labels = self.modes, _class_labels(self.session.data)
        settings = self.session.settings(self.name)

        def keep(chosen: EvaluationSettings) -> None:
            self._keep_options(chosen.show_predictions, chosen.costs, labels)
            modes.set_shuffling(chosen.seed, chosen.preserve_order)

        now = EvaluationSettings(
            settings.show_predictions, modes.seed, modes.preserve_order, settings.costs_for(labels)
        )
        dialog = MoreOptions(now, labels, self)
        dialog.chosen.connect(keep)
        dialog.open()


class EvaluationSettings(NamedTuple):
    show_predictions: bool
    seed: int
    preserve_order: bool
    costs: Costs | None


class MoreOptions(Dialog):
    chosen = Signal(object)

    def __init__(self, now: EvaluationSettings, labels: tuple[str, ...], parent: QWidget) -> None:
        super().__init__(parent, _("Classifier evaluation options"))
        labels = labels if len(labels) <= _MAX_COST_CLASSES else ()
        self.predictions = check_box(_("Output predictions"), now.show_predictions)
        self.order = check_box(_("Preserve order for % Split"), now.preserve_order)
        seed_name = _("Random seed for XVal / % Split")
        self.seed = named(QSpinBox(minimum=-(2**31), maximum=2**31 - 1), seed_name)
        self.seed.setValue(now.seed)
        self.use_costs = check_box(_("Cost-sensitive evaluation"), bool(now.costs))
        self.use_costs.setEnabled(bool(labels))
        self.costs = named(QTableWidget(len(labels), len(labels)), _("Cost matrix"))
        self.costs.setHorizontalHeaderLabels(labels)
        self.costs.setVerticalHeaderLabels(labels)
        for actual, predicted in product(range(len(labels)), repeat=2):
            cost = now.costs[actual][predicted] if now.costs else float(actual != predicted)
            self.costs.setItem(actual, predicted, QTableWidgetItem(exact(cost)))
        self.costs.itemChanged.connect(lambda: self.use_costs.setChecked(True))
        self.notice = Notice()
        self.buttons = self.ok_and_cancel(self._finish)
        meaning = _("The cost of each answer: the actual class down, the predicted class across.")
        about = label(meaning, "muted", wrap=True)
        self.setLayout(
            column(
                self.predictions,
                row(label(seed_name), self.seed, None),
                self.order,
                self.use_costs,
                about,
                self.costs,
                self.notice,
                self.buttons,
                margin=12,
            )
        )
        for part in (about, self.costs):
            part.setVisible(bool(labels))
        self.resize(480, 400 if labels else 0)

    def _finish(self) -> None:
        try:
            costs = self._typed_costs() if self.use_costs.isChecked() else None
        except PukekoError as error:
            self.notice.show_error(error)
            return
        self.accept()
        switches = self.predictions.isChecked(), self.seed.value(), self.order.isChecked()
        self.chosen.emit(EvaluationSettings(*switches, costs))

    def _typed_costs(self) -> Costs:
        model, places = self.costs.model(), range(self.costs.rowCount())
        rows = (" ".join(model.index(i, j).data() or "0" for j in places) for i in places)
        costs = parse_costs(";".join(rows))
        check_costs(costs, len(places))
        return costs


def _class_labels(data: Dataset | None) -> tuple[str, ...]:
    if data is None or not data.attributes:
        return ()
    target = data.with_default_class().class_attribute
    return target.labels if target.is_nominal else ()
