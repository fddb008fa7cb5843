"""The Classify tab, and its More options dialog."""

from itertools import product
from typing import NamedTuple

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QSpinBox, QTableWidget, QTableWidgetItem, QWidget

from algorithms.classifiers.base import Classifier
from algorithms.core.formats import exact
from algorithms.core.messages import N_, PukekoError, _
from algorithms.data.dataset import Dataset
from algorithms.evaluation.costs import Costs, check_costs, parse_costs
from algorithms.evaluation.modes import CrossValidation, PercentageSplit, SuppliedSet, TrainingSet
from algorithms.runs.classify import ClassifyRequest
from algorithms.schemes.scheme import Scheme
from workbench.tabs.run_tab import RunTab
from workbench.widgets.controls import button, check_box, column, label, named, row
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


class ClassifyTab(RunTab):
    name = "classify"
    families = ("classifier",)
    default = "J48 -C 0.25 -M 2"
    modes: ModeBox

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.use_modes(ModeBox(session, self.name, _("Test options"), _MODES, CrossValidation))
        self.more = button(_("More options…"), self._open_more)
        self.modes.add(self.more)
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

    def reapply(self, run: Run) -> None:
        super().reapply(run)
        if isinstance(request := run.result.request, ClassifyRequest):
            self._keep_options(request.show_predictions, request.costs, _class_labels(request.data))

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
