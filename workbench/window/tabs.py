"""The row of tabs. Each is imported and built when it is first shown, so the window is up soon."""

from importlib import import_module
from typing import TYPE_CHECKING, NamedTuple, cast

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QTabWidget, QWidget

from algorithms.core.languages import ENGLISH, current_language
from algorithms.core.messages import N_, _
from algorithms.schemes.catalogue import cannot_run_alone
from algorithms.schemes.scheme import Scheme
from workbench.widgets.pages import Container
from workbench.workspace.session import Session

if TYPE_CHECKING:
    from workbench.tabs.preprocess.tab import PreprocessTab
    from workbench.tabs.run_tab import RunTab


class TabEntry(NamedTuple):
    name: str
    title: str  # Weka's, which stays in view in every language
    topic: str
    target: str  # "module:Class" under workbench.tabs; the class takes a Session
    families: tuple[str, ...] = ()  # of the schemes that it runs


PREPROCESS = 0  # its place in TABS
TABS = (
    TabEntry("preprocess", "Preprocess", N_("Preprocessing"), "preprocess.tab:PreprocessTab"),
    TabEntry("classify", "Classify", N_("Classification"), "classify:ClassifyTab", ("classifier",)),
    TabEntry(
        "cluster",
        "Cluster",
        N_("Clustering"),
        "cluster:ClusterTab",
        ("clusterer", "outlier", "distance"),
    ),
    TabEntry(
        "associate", "Associate", N_("Association rules"), "associate:AssociateTab", ("associator",)
    ),
    TabEntry(
        "select", "Select attributes", N_("Attribute selection"), "select:SelectTab", ("evaluator",)
    ),
    TabEntry("visualize", "Visualize", N_("Visualisation"), "visualize:VisualizeTab"),
    TabEntry("experiment", "Experiment", N_("Experiments"), "experiment:ExperimentTab"),
)


class Tabs(QTabWidget):
    built = Signal(int, QWidget)  # a tab's place, and the tab
    opened = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.setObjectName("tabs")
        self._session = session
        self._containers = {entry.name: Container() for entry in TABS}
        for entry in TABS:
            topic = "" if current_language() == ENGLISH else f"{_(entry.topic)} "
            self.addTab(self._containers[entry.name], topic + entry.title)
        self.currentChanged.connect(self.open)

    def open(self, place: int) -> QWidget:
        self.opened.emit()
        container = self._containers[TABS[place].name]
        if container.content is None:
            module, _colon, kind = TABS[place].target.partition(":")
            tab = getattr(import_module(f"workbench.tabs.{module}"), kind)(self._session)
            container.set_content(tab)
            self.built.emit(place, tab)
        self.setCurrentIndex(place)
        assert container.content
        return container.content

    def preprocess(self) -> "PreprocessTab":
        return cast("PreprocessTab", self.open(PREPROCESS))

    def open_for(self, scheme: Scheme) -> "RunTab | None":
        """The tab that runs the scheme. If there is none, the user is told."""
        if (place := self.place_of(scheme.family)) < 0:
            self._session.report(cannot_run_alone(scheme.name))
            return None
        return cast("RunTab", self.open(place))

    def running(self, family: str) -> "RunTab | None":
        """The tab that runs this family, if it has been built."""
        containers = (self._containers[entry.name] for entry in TABS if family in entry.families)
        return cast("RunTab | None", next((container.content for container in containers), None))

    def restore_state(self, earlier: "Tabs") -> None:
        """Take over the settings that the workspace does not hold."""
        for place, entry in enumerate(TABS):
            if entry.families and (tab := earlier.running(entry.families[0])):
                cast("RunTab", self.open(place)).restore_state(tab)

    @staticmethod
    def place_of(name: str) -> int:
        """Of the tab with this name, or that runs this family; -1 if there is none."""
        places = (i for i, entry in enumerate(TABS) if name in (entry.name, *entry.families))
        return next(places, -1)
