"""The workspace in use. Widgets show it and ask it to change."""

from collections import deque
from collections.abc import Callable
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from typing import Any, NamedTuple

from PySide6.QtCore import QObject, Signal

from algorithms.core.messages import Message, PukekoError, Translatable
from algorithms.data.dataset import Dataset
from algorithms.filters.base import Applied, Filter
from algorithms.filters.history import Prepared, class_name, prepare
from algorithms.runs.base import Result
from algorithms.schemes.accepts import Offer
from algorithms.schemes.command_line import format_scheme, parse_scheme
from workbench.jobs.errors import UnexpectedError
from workbench.jobs.pool import JobPool, LatestJob
from workbench.workspace.document import DataHistory, Run, TableSource, TabSettings, Workspace
from workbench.workspace.draft import Draft

_LONGEST_LOG_LINE = 300
_SAVED_FILES_KEPT = 6


class _Change(NamedTuple):
    scheme: Filter
    done: Callable[[Applied], object] | None
    failed: Callable[[PukekoError], object] | None


class Session(QObject):
    changed = Signal()  # anything that a save would hold
    data_changed = Signal()
    runs_changed = Signal()
    replaced = Signal()  # another workspace was opened
    failed = Signal(object)  # a PukekoError for the window to show
    logged = Signal(str)
    run_wanted = Signal(object)  # a scheme for its tab to start
    open_wanted = Signal(object)  # a path for the window to open
    report_wanted = Signal(object)  # the widget of a view, to add to the lab report
    exercise_wanted = Signal(object, object)  # a working's result or step, and rows to predict

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.workspace = Workspace()
        self.jobs = JobPool(self)
        # One for data, lessons and workspaces, so that a slow file cannot displace a later one.
        self.opening = LatestJob(self.jobs)
        self.log_lines: list[str] = []
        self.saved_files: list[str] = []  # of data, the latest first: a copied command may use them
        self._trials: dict[str, Result] = {}  # by tab. A saved workspace keeps them like any other.
        self._changes: deque[_Change] = deque()
        self._changing = LatestJob(self.jobs)
        self.jobs.unhandled.connect(self.report)

    @property
    def table(self) -> DataHistory | None:
        return self.workspace.table

    @property
    def data(self) -> Dataset | None:
        """The data as it stands, with its class."""
        return self.table.data if self.table else None

    @property
    def history(self) -> tuple[Applied, ...]:
        """The steps that made `data` from the opened table."""
        return self.table.applied if self.table else ()

    @property
    def is_changing(self) -> bool:
        return self._changing.busy

    def ready_table(self) -> DataHistory:
        """The table to start a run on, or a PukekoError that says why there is none."""
        if self.table is None:
            raise PukekoError(Message("Open some data first."))
        if self.is_changing:
            raise PukekoError(Message("A filter is still at work. Start again when it is done."))
        return self.table

    def save_file(self, write: Callable[[Any, Path], Any], content: object, path: Path) -> None:
        saved = Message("Saved {name}", name=path.name)
        self.jobs.save(write, content, path, done=lambda _answer: self.log(saved))

    def log(self, words: Translatable) -> None:
        line = f"{datetime.now():%H:%M:%S}  {words}"
        self.log_lines.append(line)
        self.logged.emit(line)

    def log_error(self, error: PukekoError) -> None:
        details = f"\n{error.details}" if isinstance(error, UnexpectedError) else ""
        self.log(f"{error}{details}")

    def report(self, error: PukekoError) -> None:
        self.log_error(error)
        self.failed.emit(error)

    def replace_workspace(self, workspace: Workspace) -> None:
        self.stop_changes()
        self.opening.cancel()
        self._trials.clear()
        self.workspace = workspace
        for signal in (self.replaced, self.data_changed, self.runs_changed, self.changed):
            signal.emit()

    def use(self, table: TableSource | DataHistory) -> None:
        """Work on a newly opened table, or go back to an earlier one."""
        self.stop_changes()
        self._set_table(DataHistory(table) if isinstance(table, TableSource) else table)

    def apply(
        self,
        scheme: Filter,
        done: Callable[[Applied], object] | None = None,
        failed: Callable[[PukekoError], object] | None = None,
    ) -> None:
        """Add a step to the history, after any that are still being computed."""
        if not self.is_changing:
            self._changes.clear()  # they followed a step that was stopped
        self._changes.append(_Change(scheme, done, failed))
        if not self.is_changing:
            self._start_change()

    def stop_changes(self) -> None:
        self._changes.clear()
        self._changing.cancel()

    def undo(self) -> None:
        if self.is_changing:
            self.stop_changes()
        elif self.table:
            self.go_to_step(self.table.done - 1)

    def redo(self) -> None:
        if self.table:
            self.go_to_step(self.table.done + 1)

    def go_to_step(self, done: int) -> None:
        if self.table and done != self.table.done and 0 <= done <= len(self.table.steps):
            self.use(replace(self.table, done=done))
            count = len(self.table.steps)
            self.log(Message("The data is now at step {done} of {count}.", done=done, count=count))

    def set_class(self, index: int | None) -> None:
        if self.table:
            name = "" if index is None else self.table.data.names[index]
            self._set_table(replace(self.table, class_name=name))

    def follow(self, offer: Offer) -> None:
        """Take the steps that a refusal or a result offers, each once the last is done."""

        def go_on(_step: Applied | None = None) -> None:
            if offer.then:
                self.follow(replace(offer.then[0], then=offer.then[1:]))

        if offer.class_index is not None:
            self.set_class(offer.class_index)
            go_on()
        elif isinstance(scheme := parse_scheme(offer.command), Filter):
            self.apply(scheme, go_on)
        else:
            self.run_wanted.emit(scheme)

    def runs(self, tab: str) -> list[Run]:
        return [run for run in self.workspace.runs if run.tab == tab]

    def add_run(
        self,
        tab: str,
        result: Result,
        source: TableSource | None,
        test_path: str = "",
        *,
        trial: bool = False,
    ) -> Run:
        """A trial comes of changing an option, and lasts until the next one like it."""
        runs = [run for run in self.workspace.runs if not self._gives_way(run, tab, result, trial)]
        if trial:
            self._trials[tab] = result
        number = max((run.number for run in runs), default=0) + 1
        finished = datetime.now().isoformat(timespec="seconds")
        run = Run(number, tab, result, source, finished, test_path)
        self.set_runs((*runs, run))
        return run

    def is_trial(self, run: Run) -> bool:
        in_report = self.workspace.report.ticks.get(run.key)
        return self._trials.get(run.tab) is run.result and not in_report

    def keep_run(self, number: int) -> None:
        """If it is a trial, no other will replace it."""
        for run in self.workspace.runs:
            if run.number == number and self.is_trial(run):
                del self._trials[run.tab]
                self.runs_changed.emit()

    def _gives_way(self, run: Run, tab: str, result: Result, to_trial: bool) -> bool:
        """A trial does, to another of its scheme on its data, or to Start with the same options."""
        if run.tab != tab or not self.is_trial(run):
            return False
        old, new = run.result.request, result.request
        if (
            not self.table
            or run.source is not self.table.source
            or len(old.history) != len(new.history)
        ):
            return False
        if type(old.test_mode) is not type(new.test_mode):
            return False
        return type(old.scheme) is type(new.scheme) if to_trial else old.title == new.title

    def set_runs(self, runs: tuple[Run, ...]) -> None:
        self._update(runs=runs)
        self.runs_changed.emit()

    def set_run_note(self, number: int, note: str) -> None:
        runs = self.workspace.runs
        self._update(runs=tuple(replace(r, note=note) if r.number == number else r for r in runs))
        self.keep_run(number)

    def set_notes(self, notes: str) -> None:
        self._update(notes=notes)

    def set_draft(self, draft: Draft) -> None:
        self._update(report=draft)

    def set_command(self, name: str, command: str) -> None:
        if self.workspace.commands.get(name) != command:
            self._update(commands={**self.workspace.commands, name: command})

    def settings(self, tab: str) -> TabSettings:
        return self.workspace.settings.get(tab, TabSettings())

    def set_settings(self, tab: str, **changes: Any) -> None:
        """`changes` are fields of `TabSettings`."""
        if (settings := replace(self.settings(tab), **changes)) != self.settings(tab):
            self._update(settings={**self.workspace.settings, tab: settings})

    def note_saved(self, path: Path) -> None:
        self.saved_files = [str(path.absolute()), *self.saved_files][:_SAVED_FILES_KEPT]
        self.log(Message("Saved {name}", name=path.name))

    def set_answers(self, working: str, answers: dict[str, str]) -> None:
        if self.workspace.answers.get(working, {}) != answers:
            kept = {**self.workspace.answers, working: answers}
            self._update(answers={name: each for name, each in kept.items() if each})

    def _update(self, **changes: Any) -> None:
        self.workspace = replace(self.workspace, **changes)
        self.changed.emit()

    def _set_table(self, table: DataHistory) -> None:
        self.workspace = self.workspace.with_table(table)
        self.changed.emit()
        self.data_changed.emit()

    def _start_change(self) -> None:
        if not self._changes or self.data is None:
            return
        change = self._changes.popleft()

        def done(prepared: Prepared) -> None:
            assert self.table
            [step] = prepared.history
            self._set_table(self.table.with_step(step))
            self.log(format_scheme(step.scheme)[:_LONGEST_LOG_LINE])
            self._start_change()
            if change.done:
                change.done(step)

        def failed(error: PukekoError) -> None:
            self._changes.clear()
            (change.failed or self.report)(error)

        title = Message("Applying {name}", name=change.scheme.name)
        steps = [(change.scheme, class_name(self.data))]
        self._changing.submit(prepare, self.data, steps, done=done, failed=failed, title=title)
