"""The Cluster tab, which also finds outliers and shows distance matrices."""

from collections.abc import Collection
from dataclasses import replace

from algorithms.core.messages import N_, _
from algorithms.data.dataset import Dataset
from algorithms.evaluation.modes import ClassesToClusters, PercentageSplit, SuppliedSet, TrainingSet
from algorithms.runs.base import Request
from algorithms.runs.requests import RequestSettings, request_for
from algorithms.schemes.options import settings_of
from algorithms.schemes.scheme import Scheme
from workbench.tabs.run_tab import RunTab
from workbench.widgets.controls import button, group_box, row, signals_blocked
from workbench.widgets.data_controls import AttributeList, ClassBox
from workbench.widgets.mode_box import ModeBox
from workbench.workspace.document import Run
from workbench.workspace.session import Session

_MODES = {
    TrainingSet: N_("Use training set"),
    SuppliedSet: N_("Supplied test set"),
    PercentageSplit: N_("Percentage split"),
    ClassesToClusters: N_("Classes to clusters evaluation"),
}


class ClusterTab(RunTab):
    name = "cluster"
    families = ("clusterer", "outlier", "distance")
    default = "SimpleKMeans -N 2 -I 500 -S 10"
    modes: ModeBox

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.use_modes(ModeBox(session, self.name, _("Cluster mode"), _MODES, TrainingSet))
        self.class_box = ClassBox(session)
        self.modes.add(self.class_box)
        self.inputs = AttributeList(_("Ignore attributes"))
        self.inputs.horizontalHeader().hide()
        self.inputs.setColumnHidden(2, True)
        line = self.inputs.verticalHeader().defaultSectionSize()
        self.inputs.setMinimumHeight(3 * line + 4)  # a low screen must still show the results
        self.inputs.setMaximumHeight(5 * line + 4)
        self.leave_class = button(_("Leave the class out"), self._leave_class_out)
        none = button(_("Use all"), self.inputs.tick_none)
        ignoring = group_box(_("Ignore attributes"), self.inputs, row(self.leave_class, none))
        self.controls.addWidget(ignoring)
        self.modes.edited.connect(self._show_mode)
        self.inputs.ticks_changed.connect(self._keep_ignored)
        self.pane.cut_chosen.connect(self._cut)
        session.data_changed.connect(self._list_inputs)
        self._list_inputs()
        self._show_mode()

    def request(self, scheme: Scheme, data: Dataset) -> Request:
        self.modes.setEnabled(clusters := scheme.family == "clusterer")
        settings = RequestSettings(history=self.session.history, ignored=tuple(self.inputs.ticked))
        if clusters:
            settings["mode"] = self.modes.mode()
        return request_for(scheme, data, **settings)

    def reapply(self, run: Run) -> None:
        super().reapply(run)
        request = run.result.request
        self.ignore([request.data.names[place] for place in request.ignored])

    def ignore(self, names: Collection[str]) -> None:
        if (data := self.session.data) is not None:
            self.inputs.tick(place for place, name in enumerate(data.names) if name in names)

    def _cut(self, clusters: int) -> None:
        """Make the dendrogram's cut a result of its own, with its figures and next steps."""
        run = self.pane.runs[0]
        request = run.result.request
        counts = (s.field for s in settings_of(type(request.scheme)) if s.option.flag == "-N")
        if field := next(counts, None):
            scheme = replace(request.scheme, **{field: clusters})
            self.bar.set_scheme(scheme)
            self.run_request(replace(request, scheme=scheme), like=run)

    def _leave_class_out(self) -> None:
        data = self.session.data
        if data is not None and data.class_index is not None:
            self.inputs.tick([*self.inputs.ticked, data.class_index])
            self.inputs.selectRow(data.class_index)  # or the tick may be out of sight

    def _list_inputs(self) -> None:
        with signals_blocked(self.inputs):
            self.inputs.show_data(self.session.data)
            self.ignore(set(self.session.settings(self.name).ignored))

    def _keep_ignored(self) -> None:
        if (data := self.session.data) is not None:
            names = tuple(data.names[place] for place in self.inputs.ticked)
            self.session.set_settings(self.name, ignored=names)
        self.recheck()

    def _show_mode(self) -> None:
        self.class_box.setVisible(self.modes.kind is ClassesToClusters)
