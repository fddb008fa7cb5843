"""The dialog that sets up a sweep."""

from dataclasses import replace

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFormLayout, QLineEdit, QSpinBox, QWidget

from algorithms.core.languages import ENGLISH, current_language
from algorithms.core.messages import PukekoError, _
from algorithms.experiments.plan import Measure
from algorithms.experiments.sweep import NOISE, SIZE, Sweep, suggested_values, sweepable
from algorithms.experiments.sweep_request import SweepRequest
from algorithms.schemes.main_options import PLAIN_NAMES, main_settings
from workbench.widgets.controls import column, combo, label, named
from workbench.widgets.dialogs import Dialog
from workbench.widgets.notice import Notice

_OF_NUMBERS = (Measure.RMSE, Measure.MAE, Measure.RAE, Measure.CORRELATION)


class SweepDialog(Dialog):
    """It opens on the last sweep if that suits the scheme, or else on the scheme's main option."""

    chosen = Signal(object)  # the SweepRequest

    def __init__(self, request: SweepRequest, last: Sweep | None, parent: QWidget) -> None:
        super().__init__(parent, _("Sweep of {scheme}", scheme=request.scheme.name))
        self._request = request
        self._nominal = request.data.with_default_class().class_attribute.is_nominal
        # For each thing to vary: its title, its values and its help.
        self._varied = {
            SIZE: (
                _("Amount of training data (learning curve)"),
                "10:100:10",
                _("The percentage of each training part that is used."),
            )
        }
        if self._nominal:
            about = _("The percentage of the training rows that are given a wrong class.")
            self._varied[NOISE] = (_("Class noise"), "0:50:10", about)
        for name, setting, value in sweepable(request.scheme):
            plain = PLAIN_NAMES.get(setting.option.name) if current_language() != ENGLISH else None
            title = f"{_(plain)} {name}" if plain else name
            values = suggested_values(setting, value)
            key = setting.option.flag if name in (SIZE, NOISE) else name
            self._varied[key] = (
                f"{title} ({setting.option.flag})",
                values,
                _(setting.option.help),
            )
        self._measures = [
            each
            for each in (Measure if self._nominal else _OF_NUMBERS)
            if each is not Measure.SECONDS and not (self._nominal and each is Measure.CORRELATION)
        ]
        self.vary = combo(_("Vary"), [title for title, _values, _help in self._varied.values()])
        self.values = named(QLineEdit(), _("Values"))
        self.noise = named(QSpinBox(maximum=100, suffix="%", singleStep=5), _("Class noise"))
        self.repeats = named(QSpinBox(minimum=1, maximum=10_000), _("Repetitions"))
        self.measure = combo(_("Figure"), [_(each.label) for each in self._measures])
        self._help, self.notice = label(role="muted", wrap=True), Notice()
        form = QFormLayout()
        form.addRow(_("Vary"), self.vary)
        form.addRow("", self._help)
        form.addRow(_("Values"), self.values)
        form.addRow("", label(_("A list such as 1, 3, 5, or from:to:step"), "muted"))
        for box in (self.noise, self.repeats, self.measure):
            form.addRow(box.accessibleName(), box)
        note = label(_("It uses the tab’s test options. The test rows are never changed."), "muted")
        self.buttons = self.ok_and_cancel(self._finish)
        self.setLayout(column(form, note, self.notice, None, self.buttons, margin=12))
        self.vary.currentIndexChanged.connect(self._suggest)
        self._open_on(last)
        self.resize(520, 330)

    def _open_on(self, last: Sweep | None) -> None:
        main = [each.option.name for each in main_settings(type(self._request.scheme))]
        wanted = [*([last.vary] if last else []), *main, SIZE]
        name = next(each for each in wanted if each in self._varied)
        self.vary.setCurrentIndex(list(self._varied).index(name))
        self._suggest()
        if last and last.vary == name:
            self.values.setText(str(last.values))
            self.noise.setValue(last.noise)
            self.repeats.setValue(last.repeats)
            if last.measure in self._measures:
                self.measure.setCurrentIndex(self._measures.index(last.measure))

    @property
    def _name(self) -> str:
        return list(self._varied)[self.vary.currentIndex()]

    def _suggest(self) -> None:
        _title, values, about = self._varied[self._name]
        self.values.setText(values)
        self._help.setText(about)
        self.noise.setEnabled(self._nominal and self._name != NOISE)

    def _finish(self) -> None:
        noise = self.noise.value() * self.noise.isEnabled()
        measure = self._measures[self.measure.currentIndex()]
        sweep = Sweep(self._name, self.values.text(), noise, self.repeats.value(), measure)
        request = replace(self._request, sweep=sweep)
        try:
            request.experiment()
        except PukekoError as error:
            self.notice.show_error(error)
            return
        self.accept()
        self.chosen.emit(request)
