"""The box that chooses the class. Every tab shows the same choice."""

from PySide6.QtWidgets import QWidget

from algorithms.core.messages import N_, _
from algorithms.data.attribute import Attribute, Kind
from workbench.widgets.controls import combo, label, quiet, row
from workbench.workspace.session import Session

_SHORT_KINDS = {
    Kind.NOMINAL: N_("(Nom) {name}"),
    Kind.NUMERIC: N_("(Num) {name}"),
    Kind.STRING: N_("(Str) {name}"),
    Kind.DATE: N_("(Dat) {name}"),
}


def attribute_title(attribute: Attribute) -> str:
    return _(_SHORT_KINDS[attribute.kind], name=attribute.name)


class ClassBox(QWidget):
    """Where no class is not allowed and none is chosen, it shows the one that a run will take."""

    def __init__(self, session: Session, *, allow_none: bool = False) -> None:
        super().__init__()
        self._session, self._allow_none = session, allow_none
        self._listed: tuple[Attribute, ...] = ()
        self.box = combo(_("Class"))
        layout = row(label(_("Class")))
        layout.addWidget(self.box, 1)
        self.setLayout(layout)
        self.box.currentIndexChanged.connect(self._choose)
        session.data_changed.connect(self._refresh)
        self._refresh()

    def allow_none(self, allowed: bool) -> None:
        if allowed != self._allow_none:
            self._allow_none, self._listed = allowed, ()
            self._refresh()

    def _choose(self, place: int) -> None:
        self._session.set_class(place if 0 <= place < len(self._listed) else None)

    def _refresh(self) -> None:
        data = self._session.data
        if data is not None and not self._allow_none:
            data = data.with_default_class()
        attributes = () if data is None else data.attributes
        with quiet(self.box):
            if attributes is not self._listed:
                self._listed = attributes
                self.box.clear()
                self.box.addItems(
                    [*map(attribute_title, attributes), *[_("No class")] * self._allow_none]
                )
            index = None if data is None else data.class_index
            self.box.setCurrentIndex(len(attributes) if index is None else index)
