"""The page on which a tree is built by hand. Each change runs the scheme again, as a trial."""

from dataclasses import dataclass, field, replace
from functools import cache, partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLineEdit, QWidget

from algorithms.classifiers.trees.engine.tree_arrays import AT_MOST, EACH_LABEL
from algorithms.classifiers.trees.split_choices import Side, SplitChoices
from algorithms.classifiers.trees.user_classifier import (
    UserClassifier,
    UserTree,
    cut_text,
    parse_split,
)
from algorithms.core.formats import readable, rounded, shortened
from algorithms.core.messages import Message, PukekoError, _
from algorithms.evaluation.modes import CrossValidation, TrainingSet
from algorithms.runs.classify import ClassifyResult
from workbench.drawing.labels import count_text
from workbench.jobs import tree_task
from workbench.jobs.pool import JobPool, LatestJob
from workbench.widgets.controls import (
    ShortLabel,
    button,
    column,
    combo,
    label,
    named,
    row,
    signals_blocked,
    splitter,
)
from workbench.widgets.notice import Notice
from workbench.widgets.pages import Container
from workbench.widgets.views.split_plot import SplitPlot
from workbench.widgets.views.tree import TreeView

BUILD = Message("Build the tree")


@dataclass
class TreeEdits:
    """What outlasts the page, which each new result makes again."""

    steps: list[tuple[UserClassifier, UserClassifier]] = field(default_factory=list)  # from, to

    def undone(self, scheme: UserClassifier) -> UserClassifier:
        """A tree from a file or the option line loses its last split."""
        if self.steps and self.steps[-1][1] == scheme:
            return self.steps.pop()[0]
        return replace(scheme, splits=scheme.splits[:-1])


class TreeBuilder(QWidget):
    changed = Signal(object)  # the scheme to run

    def __init__(self, jobs: JobPool, result: ClassifyResult, edits: TreeEdits) -> None:
        super().__init__()
        assert isinstance(result.request.scheme, UserClassifier)
        self._result, self._scheme, self._edits = result, result.request.scheme, edits
        self._job, self._scoring = LatestJob(jobs, self), LatestJob(jobs, self)
        self.choices: SplitChoices | None = None
        self._sides: list[Side] = []
        self.notice, self.tree, self.plot = Notice(), Container(), Container()
        self.score, self.caution = ShortLabel("heading"), ShortLabel("muted")
        self.node, self.gain = ShortLabel("muted"), ShortLabel("heading")
        self.attribute = combo(_("Attribute"))
        self.label = combo(_("Branches"))
        self.cut = named(QLineEdit(), _("Threshold"))
        self.cut.setMaximumWidth(self.fontMetrics().horizontalAdvance("0" * 21))
        self._sign = label("≤")
        self.split = button(_("Split here"), self._split, "primary")
        self.remove = button(_("Make it a leaf"), self._remove)
        earlier = cache(partial(edits.undone, self._scheme))  # A double click undoes once.
        self.undo = button(_("Undo"), lambda: self.changed.emit(earlier()))
        self.undo.setEnabled(bool(self._scheme.splits or edits.steps))
        self.attribute.activated.connect(self._offer_best)
        self.label.activated.connect(self._read_controls)
        self.cut.textEdited.connect(self._read_controls)
        self.cut.returnPressed.connect(self.split.click)
        test = row(label(_("Split on")), self.attribute, self._sign, self.cut, self.label)
        test.setStretchFactor(self.attribute, 2)
        test.setStretchFactor(self.cut, 2)
        test.addStretch(1)
        for each in (self.split, self.remove, self.undo):
            test.addWidget(each)
        both = splitter("tree-builder", [500, 500], self.tree, self.plot)
        self.setLayout(
            column(
                self.notice, self.score, self.caution, both, self.node, test, self.gain, grow=both
            )
        )
        self._show_score(None)
        self._scoring.submit(
            tree_task.j48_score,
            result.request,
            done=self._show_score,
            failed=self.notice.show_error,
        )
        self._open(None)

    def _open(self, node: int | None) -> None:
        if node is None or node >= 0:
            for each in (self.split, self.remove, self.attribute, self.label, self.cut):
                each.setEnabled(False)
            self._job.submit(
                tree_task.split_choices,
                self._result.request,
                node,
                done=self._show,
                failed=self.notice.show_error,
            )

    def _show_score(self, j48: tuple[float, int] | None) -> None:
        model, scores = self._result.model, self._result.evaluation
        assert isinstance(model, UserTree)
        trees = {_("Your tree"): (scores.accuracy, model.leaf_count), "J48": j48}
        lines = [
            _("{name}: {percent}% correct, leaves: {count}", name=name, percent=p, count=found[1])
            for name, found in trees.items()
            if found and (p := rounded(100 * found[0], 2))
        ]
        self.score.setText("      ".join(lines) if scores.total else "")
        is_seen = isinstance(self._result.request.test_mode, CrossValidation | TrainingSet)
        self.caution.setText(
            _("You can see the test rows, which flatters your tree. Percentage split hides them.")
            if is_seen
            else _("The test rows are hidden from you, as they are from J48.")
        )

    def _show(self, choices: SplitChoices) -> None:
        self.choices, tree, rows = choices, choices.tree, choices.rows
        if self.tree.content is None:
            view = named(TreeView(tree.diagram()), _("Tree"))
            view.chosen.connect(self._open)
            view.arranged.connect(self._mark_node)
            self.tree.set_content(view)
        where = " AND ".join(tree.branch_text.conditions(choices.node)) or _("The root")
        self.node.setText(
            _(
                "{node}. Rows: {rows}. Errors: {errors}. Click a node to work on it.",
                node=where,
                rows=count_text(tree.weights[choices.node]),
                errors=count_text(tree.errors[choices.node]),
            )
        )
        self.remove.setEnabled(not tree.arrays.leaves[choices.node])
        self.attribute.clear()
        self.attribute.addItems([rows.names[split.column] for split, _gain in choices.ranked])
        self.plot.set_content(plot := SplitPlot(choices) if choices.ranked else None)
        if plot:
            for each in (self.attribute, self.label, self.cut):
                each.setEnabled(True)
            plot.split_drawn.connect(self._offer)
            self._offer_best(0)

    def _mark_node(self) -> None:
        view = self.tree.content
        if isinstance(view, TreeView) and view.item and self.choices:
            view.item.chosen = self.choices.node

    def _offer_best(self, place: int) -> None:
        assert self.choices
        self._offer([(self.choices.ranked[place][0], 0)])

    def _offer(self, sides: list[Side]) -> None:
        """Set the controls to the first side, and show the gain of all."""
        assert self.choices
        split = sides[0][0]
        attribute = self.choices.rows.attributes[split.column]
        columns = [each.column for each, _gain in self.choices.ranked]
        with signals_blocked(self.attribute, self.label):
            self.attribute.setCurrentIndex(columns.index(split.column))
            self.label.clear()
            labels = attribute.labels
            self.label.addItems([_("Each label"), *(f"= {each}" for each in labels)])
            if labels and split.kind != EACH_LABEL:
                self.label.setCurrentIndex(int(split.cut) + 1)
        self.cut.setText(cut_text(attribute, split.cut) if attribute.is_numeric else "")
        self.label.setVisible(split.kind != AT_MOST)
        for each in (self._sign, self.cut):
            each.setVisible(split.kind == AT_MOST and len(sides) == 1)
        self._propose(sides)

    def _read_controls(self) -> None:
        assert self.choices
        test = self.attribute.currentText()
        if self.cut.isVisible():
            test += f" <= {self.cut.text()}"
        elif self.label.currentIndex():
            test += f" {self.label.currentText()}"
        try:
            self._propose([(parse_split(f"0: {test}", self.choices.rows)[1], 0)])
        except PukekoError:
            self.split.setEnabled(False)
            self.gain.setText(_("Type a number."))

    def _propose(self, sides: list[Side]) -> None:
        assert self.choices and isinstance(self.plot.content, SplitPlot)
        self._sides, (best, most) = sides, self.choices.ranked[0]
        self.gain.setText(
            _("The box: ") * (len(sides) > 1)
            + _(
                "Gain {gain}. Best: {most}, by {test}",
                gain=readable(self.choices.gain(sides), 3),
                most=readable(most, 3),
                test=shortened(best.text(self.choices.rows), 60),
            )
        )
        self.plot.content.show_sides(sides)
        self.split.setEnabled(True)

    def _split(self) -> None:
        assert self.choices
        self._change(self._scheme.grown(self.choices.rows, self.choices.placed(self._sides)))

    def _remove(self) -> None:
        assert self.choices
        path = self.choices.tree.path_of(self.choices.node)
        self._change(self._scheme.pruned(self.choices.rows, path))

    def _change(self, scheme: UserClassifier) -> None:
        self._edits.steps.append((self._scheme, scheme))
        self.changed.emit(scheme)
