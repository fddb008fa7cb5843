"""The Select attributes tab."""

from contextlib import suppress

from PySide6.QtWidgets import QFormLayout

from algorithms.core.messages import N_, PukekoError, _
from algorithms.data.dataset import Dataset
from algorithms.evaluation.modes import CrossValidation, TrainingSet
from algorithms.runs.select import SelectRequest
from algorithms.schemes.accepts import Offer
from algorithms.schemes.command_line import parse_scheme
from algorithms.schemes.scheme import Scheme
from algorithms.selection.base import Evaluator
from algorithms.selection.searches import SearchMethod
from workbench.tabs.run_tab import RunTab
from workbench.widgets.controls import as_widget, label, row
from workbench.widgets.data_controls import ClassBox
from workbench.widgets.mode_box import ModeBox, NarrowSpinBox
from workbench.widgets.schemes.bar import TabSchemeBar
from workbench.workspace.document import Run
from workbench.workspace.session import Session

_MODES = {TrainingSet: N_("Use full training set"), CrossValidation: N_("Cross-validation")}


class SelectTab(RunTab):
    name = "select"
    families = ("evaluator",)
    default = "CfsSubsetEval"
    invitation = N_("Choose an evaluator and a search, and press Start. The result appears here.")
    modes: ModeBox

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.search = TabSchemeBar(session, "select-search", "search", "BestFirst -D 1 -N 5")
        bars = QFormLayout()
        self.top.removeWidget(self.bar)
        bars.addRow(label(_("Attribute Evaluator")), self.bar)
        bars.addRow(label(_("Search Method")), self.search)
        self.top.insertLayout(0, bars)
        self.options.follow(self.search)
        session.replaced.connect(self.options.refresh)
        self.use_modes(
            ModeBox(session, self.name, _("Attribute Selection Mode"), _MODES, TrainingSet)
        )
        self.seed = NarrowSpinBox(minimum=-(2**31), maximum=2**31 - 1, value=self.modes.seed)
        self.seed.setAccessibleName(_("Seed"))
        self.modes.add(as_widget(row(None, label(_("Seed")), self.seed)))
        self.class_box = ClassBox(session)
        self.controls.addWidget(self.class_box)
        self.seed.valueChanged.connect(self._use_seed)
        self.bar.edited.connect(self._match_search)
        self.search.edited.connect(self.recheck)
        self.modes.edited.connect(lambda: self.seed.setValue(self.modes.seed))
        for signal in (self.bar.edited, session.replaced):
            signal.connect(self._offer_no_class)
        self._offer_no_class()

    def request(self, scheme: Scheme, data: Dataset) -> SelectRequest:
        assert isinstance(scheme, Evaluator)
        return SelectRequest(
            scheme=scheme,
            search=self.search.value(),
            data=data,
            history=self.session.history,
            mode=self.modes.mode(),
        )

    def reapply(self, run: Run) -> None:
        super().reapply(run)
        if isinstance(request := run.result.request, SelectRequest):
            self.search.set_scheme(request.search_method)

    def follow(self, run: Run, offer: Offer) -> None:
        """The filter chooses for the class as it stands, so first put back the result's."""
        if self.is_current(run):
            request = run.result.request
            name = request.class_used
            self.session.set_class(request.data.index_of(name) if name else None)
            if isinstance(search := parse_scheme(offer.command), SearchMethod):
                self.search.set_scheme(search)
                self.run_scheme(run.result.request.scheme)
            else:
                self.session.follow(offer)

    def _use_seed(self, seed: int) -> None:
        if seed != self.modes.seed:
            self.modes.seed = seed
            self.modes.choose(CrossValidation)

    def _offer_no_class(self) -> None:
        with suppress(PukekoError):
            self.class_box.allow_none(not self.bar.value().accepts.target)

    def _match_search(self) -> None:
        """Only Ranker takes single attributes, and it takes nothing else."""
        with suppress(PukekoError):  # the tab's own check reports a line that does not parse
            if not (evaluator := self.bar.value()).suits(self.search.value()):
                self.search.set_scheme(evaluator.usual_search())
