"""What right-clicking a column offers. Each entry applies an ordinary filter."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMenu, QWidget

from algorithms.core.messages import Message, PukekoError, _
from algorithms.data.attribute import Kind
from algorithms.data.dataset import Dataset
from algorithms.filters.attributes.remove import Remove
from algorithms.filters.attributes.roles import MakeIdentifier, MakeInput
from algorithms.filters.base import Filter
from algorithms.filters.cells import cell_values
from algorithms.filters.cleaning.replace_missing import (
    ReplaceMissingValues,
    ReplaceMissingWithMedian,
    ReplaceMissingWithUserConstant,
)
from algorithms.filters.discretize.unsupervised import Discretize, DiscretizeByCuts
from algorithms.filters.edits import ChangeType, NewKind, RenameAttribute, SortRows
from algorithms.filters.questionnaire.amounts import ReadAmounts
from algorithms.filters.questionnaire.answers import MakeFreeText, MarkMissing, RecodeLabels
from algorithms.filters.questionnaire.multiple_choice import SplitAnswers, separator_of
from algorithms.filters.questionnaire.scales import OrderScales, natural_order
from algorithms.filters.rows.conditions import RemoveIncompleteRows
from workbench.tabs.preprocess.labels import MAX_LABELS, LabelsDialog
from workbench.widgets.dialogs import ask_text

# It is given what makes the filter, so that a fault in what was typed is shown as any other.
Apply = Callable[[Callable[[], Filter]], object]


class ColumnMenu(QMenu):
    def __init__(
        self,
        tab: QWidget,
        data: Dataset,
        column: int,
        apply: Apply,
        set_class: Callable[[int | None], object],
        cross: Callable[[], object],
    ) -> None:
        super().__init__(tab)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._steps = steps = _ColumnSteps(tab, data, column, apply)
        attribute = steps.attribute
        rename = partial(RenameAttribute.of, column)
        prompt = _("The column's new name:")
        self.addAction(_("Rename…"), partial(steps.ask, prompt, rename, attribute.name))
        self._add_types(column)
        self._add_roles(data, column, set_class)
        self.addSeparator()
        if attribute.is_numeric:
            self._add_bins()
        else:
            self._add_label_entries()
        self._add_gap_entries()
        self.addSeparator()
        self.addAction(_("Cross-table"), cross)
        for text, descending in ((_("Sort up"), False), (_("Sort down"), True)):
            self.addAction(
                text, partial(apply, partial(SortRows.of, column, descending=descending))
            )
        self.addSeparator()
        self.addAction(_("Remove"), steps.doing(Remove))

    def _add_types(self, column: int) -> None:
        menu, steps = self.addMenu(_("Type")), self._steps
        for kind in NewKind:
            change = partial(steps.apply, partial(ChangeType.of, column, kind))
            _add_choice(menu, _(kind.label), change, kind is NewKind.of(steps.attribute))
        if not steps.attribute.is_numeric:
            menu.addSeparator()
            menu.addAction(_("Numeric, from answers such as “about 20”"), steps.doing(ReadAmounts))

    def _add_roles(
        self, data: Dataset, column: int, set_class: Callable[[int | None], object]
    ) -> None:
        menu, steps = self.addMenu(_("Role")), self._steps
        is_class, is_identifier = column == data.class_index, column in data.identifiers
        is_text = steps.attribute.is_free_text and not (is_class or is_identifier)
        as_input: Callable[[], object] = steps.doing(MakeInput)
        if is_class:
            as_input = partial(set_class, None)
        elif is_text:
            as_input = partial(steps.apply, partial(ChangeType.of, column, Kind.NOMINAL))
        _add_choice(menu, _("Input"), as_input, not (is_class or is_identifier or is_text))
        _add_choice(menu, _("Class"), partial(set_class, column), is_class)
        _add_choice(menu, _("Identifier"), steps.doing(MakeIdentifier), is_identifier)
        _add_choice(menu, _("Free text"), steps.doing(MakeFreeText), is_text)

    def _add_label_entries(self) -> None:
        steps, attribute = self._steps, self._steps.attribute
        if attribute.is_nominal:
            recode = self.addAction(_("Recode, merge or order labels…"), steps.recode)
            recode.setEnabled(len(attribute.labels) <= MAX_LABELS)
            if natural_order(attribute.labels) not in (None, list(attribute.labels)):
                self.addAction(_("Put in natural order"), steps.doing(OrderScales))
        if separator_of(attribute):
            self.addAction(_("Split into columns"), steps.doing(SplitAnswers))
        else:
            prompt = _("The mark between the answers in a cell:")
            split = steps.asking(prompt, lambda text: steps.make(SplitAnswers, separator=text))
            self.addAction(_("Split into columns…"), split)

    def _add_bins(self) -> None:
        menu, steps = self.addMenu(_("Discretize")), self._steps
        for text, equal in ((_("Equal width…"), False), (_("Equal frequency…"), True)):
            make = partial(steps.bins, equal_frequency=equal)
            menu.addAction(text, steps.asking(_("The number of bins:"), make, "3"))
        prompt = _("The cut points, ascending, between commas")
        menu.addAction(_("At cut points…"), steps.asking(prompt, steps.cuts))

    def _add_gap_entries(self) -> None:
        menu, steps = self.addMenu(_("Missing values")), self._steps
        attribute = steps.attribute
        if attribute.is_numeric:
            menu.addAction(_("Fill with the mean"), steps.doing(ReplaceMissingValues))
            menu.addAction(_("Fill with the median"), steps.doing(ReplaceMissingWithMedian))
        elif attribute.is_nominal:
            menu.addAction(_("Fill with the commonest label"), steps.doing(ReplaceMissingValues))
        menu.addAction(_("Fill with a value…"), steps.asking(_("The value:"), steps.constant))
        menu.addAction(_("Remove these rows"), steps.doing(RemoveIncompleteRows))
        if attribute.kind is not Kind.STRING:
            prompt = _("The labels or numbers, between commas")
            mark = steps.asking(prompt, lambda text: steps.make(MarkMissing, values=text))
            menu.addSeparator()
            menu.addAction(_("Make values missing…"), mark)


class _ColumnSteps:
    """Makes filters for one column. It outlives the menu, which is gone when a dialog answers."""

    def __init__(self, tab: QWidget, data: Dataset, column: int, apply: Apply) -> None:
        self._tab, self._column, self.apply = tab, column, apply
        self.attribute, self._is_class = data.attributes[column], column == data.class_index

    def make(self, kind: type[Filter], **options: Any) -> Filter:
        """The user chose this column, so it is not passed over for being the class."""
        options["attributes"] = str(self._column + 1)
        if self._is_class and hasattr(kind, "class_too"):
            options["class_too"] = True
        return kind(**options)

    def doing(self, kind: type[Filter]) -> Callable[[], object]:
        return partial(self.apply, partial(self.make, kind))

    def asking(
        self, prompt: str, make: Callable[[str], Filter], text: str = ""
    ) -> Callable[[], None]:
        return partial(self.ask, prompt, make, text)

    def ask(self, prompt: str, make: Callable[[str], Filter], text: str) -> None:
        def answered(answer: str) -> None:
            if answer and (answer != self.attribute.name or not text):
                self.apply(partial(make, answer.strip() or answer))

        ask_text(self._tab, self.attribute.name, prompt, answered, text)

    def recode(self) -> None:
        def recoded(names: dict[str, str]) -> None:
            self.apply(partial(RecodeLabels.of, self._column, names))

        LabelsDialog(self._tab, self.attribute, recoded).open()

    def bins(self, text: str, *, equal_frequency: bool) -> Filter:
        if not text.isdecimal():
            raise PukekoError(Message("The number of bins is a whole number, such as 3."))
        return self.make(Discretize, bins=int(text[:12]), equal_frequency=equal_frequency)

    def cuts(self, text: str) -> Filter:
        return self.make(DiscretizeByCuts, cuts=text)

    def constant(self, text: str) -> Filter:
        fill = partial(self.make, ReplaceMissingWithUserConstant)
        if self.attribute.kind is not Kind.NUMERIC:
            return fill(date=text) if self.attribute.is_numeric else fill(label=text)
        if math.isnan(number := float(cell_values(self.attribute, [text])[1][0])):
            raise PukekoError(
                Message(
                    "{name} holds numbers, and “{text}” is not one.",
                    name=self.attribute.name,
                    text=text,
                )
            )
        return fill(number=number)


def _add_choice(menu: QMenu, text: str, action: Callable[[], object], is_current: bool) -> None:
    made = menu.addAction(text)
    made.setCheckable(True)
    made.setChecked(is_current)
    if not is_current:
        made.triggered.connect(lambda: action())
