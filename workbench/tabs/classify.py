"""The Classify tab."""

from algorithms.classifiers.base import Classifier
from algorithms.core.messages import N_, _
from algorithms.data.dataset import Dataset
from algorithms.evaluation.costs import Costs
from algorithms.evaluation.modes import CrossValidation, PercentageSplit, SuppliedSet, TrainingSet
from algorithms.runs.classify import ClassifyRequest
from algorithms.schemes.scheme import Scheme
from workbench.tabs.run_tab import RunTab
from workbench.widgets.class_box import ClassBox
from workbench.widgets.controls import button
from workbench.widgets.mode_box import ModeBox
from workbench.widgets.more_options import EvaluationSettings, MoreOptions
from workbench.workspace.document import Run
from workbench.workspace.session import Session

_MODES = {
    TrainingSet: N_("Use training set"),
    SuppliedSet: N_("Supplied test set"),
    CrossValidation: N_("Cross-validation"),
    PercentageSplit: N_("Percentage split"),
}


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


def _class_labels(data: Dataset | None) -> tuple[str, ...]:
    if data is None or not data.attributes:
        return ()
    target = data.with_default_class().class_attribute
    return target.labels if target.is_nominal else ()
