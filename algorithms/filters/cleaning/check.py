"""The check of the data: what deserves a look, each with its fix. It changes nothing itself."""

import re
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress

import numpy as np

from algorithms.core.arrays import Floats
from algorithms.core.formats import abbreviated, exact, readable
from algorithms.core.messages import N_, Message, counted
from algorithms.core.short_names import short_name, short_names
from algorithms.data.attribute import Kind
from algorithms.data.dataset import Dataset
from algorithms.data.frames import Tabular, as_dataset
from algorithms.data.identifiers import likely_identifiers
from algorithms.data.ranges import format_range
from algorithms.data.tables.cells import NO_ANSWER
from algorithms.filters.base import Applied
from algorithms.filters.cells import block_text
from algorithms.filters.columns import map_labels
from algorithms.filters.questionnaire import headings
from algorithms.filters.questionnaire.amounts import is_loosely_typed, is_rough, typed_amounts
from algorithms.filters.questionnaire.answers import without_fill_in
from algorithms.filters.questionnaire.multiple_choice import separator_of
from algorithms.filters.questionnaire.scales import is_out_of_order, natural_order
from algorithms.schemes.accepts import Offer
from algorithms.schemes.command_line import join_line
from algorithms.stats.contingency import CrossCounts
from algorithms.stats.describe import quartiles
from algorithms.views.table import Table

_MAX_COLUMNS = 1_000
_ROWS_SAMPLED = 5_000
_MIN_ROWS, _MIN_RESPONSES = 30, 10  # in fewer, most of these findings would be chance
_MAX_CODES, _MAX_CLASS_CODES, _MAX_LABELS = 11, 5, 1_000
_NAMES_SHOWN, _REMOVALS_SHOWN, _LONGEST_NAME = 3, 15, 30
_NO_ANSWER_CODES = (-3.0, -2.0)  # 问卷星's, for skipped and for left empty
_FAR = 10  # interquartile ranges from the median
_REMOVE, _SPLIT = "Remove", "SplitAnswers"


@dataclass(frozen=True)
class Finding:
    """One thing that deserves a look, and the offer that mends it."""

    text: Message
    fix: Offer
    columns: tuple[int, ...] = ()
    routine: bool = True  # whether the clean-up includes it; the others need the user's judgement


def check_data(table: Tabular, settled: Collection[str | None] = ()) -> list[Finding]:
    """What deserves a look in a table, in the order in which to mend it. Often nothing.

    Args:
        table: a Dataset or a DataFrame.
        settled: the attributes whose role the user chose, which is then not questioned.
    """
    data = as_dataset(table).with_default_class()
    if len(data) < 2 or not data.attributes:
        return []
    if data.is_held_sparse or len(data.attributes) > _MAX_COLUMNS:
        return list(_rare_classes(data))
    with np.errstate(all="ignore"):
        return list(_Check(data, settled).findings())


def settled_names(history: Sequence[Applied]) -> set[str | None]:
    """The attributes whose role or type the user chose in these steps."""
    return {
        step.before.names[column]
        for step in history
        for column, (old, new) in enumerate(
            zip(step.before.attributes, step.after.attributes, strict=False)
        )
        if step.scheme.by_hand
        and old.name == new.name
        and (old.kind, old.identifier) != (new.kind, new.identifier)
    }


def clean_up_offer(data: Dataset, findings: Sequence[Finding]) -> Offer | None:
    """The routine fixes as one offer. Columns are removed last, so that no position shifts."""
    routine = [finding for finding in findings if finding.routine]
    removals = [finding for finding in routine if finding.fix.command.split()[:1] == [_REMOVE]]
    steps = [finding.fix for finding in routine if finding not in removals]
    if removed := sorted(column for finding in removals for column in finding.columns):
        steps.append(_fix(Message("Remove"), _REMOVE, removed))
    if not steps or len(removed) == len(data.attributes):
        return None
    return replace(steps[0], label=Message("Clean up"), then=tuple(steps[1:]))


class _Check:
    """A column that one finding removes or sets aside is not looked at again."""

    def __init__(self, data: Dataset, settled: Collection[str | None]) -> None:
        self.data, self.is_questionnaire = data, headings.is_questionnaire(data)
        self._settled = {i for i, name in enumerate(data.names) if name in settled}
        self._has_enough_rows = len(data) >= (
            _MIN_RESPONSES if self.is_questionnaire else _MIN_ROWS
        )
        self._retyped = self._settled - {data.class_index}
        self._amounts: dict[int, Floats] = {}  # of the columns that a fix makes numeric
        if data.class_index not in (None, data.with_class(None).with_default_class().class_index):
            self._settled.add(data.index_of(data.class_attribute.name))
        self._open = [i for i in range(len(data.names)) if i not in data.identifiers]

    @cached_property
    def sample(self) -> Dataset:
        return self.data.thinned(_ROWS_SAMPLED)

    def findings(self) -> Iterator[Finding]:
        unwanted = [*self._records(), *self._empty()]
        several = list(self._several_answers())
        found = [*self._ticks(), *self._comments(), *self._identifiers(), *self._no_answers()]
        found += [*self._fill_ins(), *self._numbers_as_labels(), *self._far_values()]
        found += [*self._codes(), *self._scales()]
        better_class = list(self._better_class())
        yield from (*better_class, *self._duplicates(), *unwanted, *found, *several)
        yield from self._hasty_rows()
        if not better_class:
            yield from (*self._giveaways(), *_rare_classes(self.data))

    def _take(self, test: Callable[[int], object], *, any_role: bool = False) -> list[int]:
        taken = [i for i in self._open if (any_role or i not in self._settled) and test(i)]
        self._open = [i for i in self._open if i not in taken]
        return taken

    def _labelled(self, test: Callable[[tuple[str, ...]], object]) -> list[int]:
        nominal = ((i, self.data.attributes[i]) for i in self._open)
        return [
            i
            for i, x in nominal
            if x.is_nominal and len(x.labels) <= _MAX_LABELS and test(x.labels)
        ]

    def _finding(
        self, columns: Sequence[int], text: str, label: str, *command: str, routine: bool = True
    ) -> Iterator[Finding]:
        if columns:
            names = short_names((self.data.names[i] for i in columns), _LONGEST_NAME)
            shown = _REMOVALS_SHOWN if command[0] == _REMOVE else _NAMES_SHOWN
            said = Message(text, names=abbreviated(names, shown))
            fix = _fix(Message(label), command[0], columns, *command[1:])
            yield Finding(said, fix, tuple(columns), routine)

    def _records(self) -> Iterator[Finding]:
        names = self.data.names
        # Addresses that nearly all differ have been read as identifiers.
        unsettled = (i for i in range(len(names)) if i not in self._settled)
        columns = [i for i in unsettled if self.is_questionnaire and headings.is_record(names[i])]
        self._take(columns.__contains__)
        text = N_("Recorded by the survey site, and not answers: {names}")
        return self._finding(columns, text, N_("Remove"), _REMOVE)

    def _empty(self) -> Iterator[Finding]:
        def is_constant(column: int) -> bool:
            if len(_distinct(self.sample.columns[column])) > 1:
                return False
            values, missing = self.data.columns[column], self.data.missing_counts[column]
            # One value beside gaps is a tick, as in a table of baskets.
            return missing == len(values) or (not missing and values.min() == values.max())

        columns = self._take(is_constant) if self._has_enough_rows else []
        text = N_("Empty, or the same in every row: {names}")
        return self._finding(columns, text, N_("Remove"), _REMOVE)

    def _several_answers(self) -> Iterator[Finding]:
        # With many options, the combinations may have been read as identifiers or as free text.
        attributes = self.data.attributes
        columns = [
            i for i in sorted([*self._open, *self.data.identifiers]) if separator_of(attributes[i])
        ]
        self._take(columns.__contains__, any_role=True)
        text = N_("Several answers in one cell: {names}")
        return self._finding(columns, text, N_("Split into columns"), _SPLIT, routine=False)

    def _ticks(self) -> Iterator[Finding]:
        def is_ticked(column: int) -> bool:
            attribute = self.data.attributes[column]
            if not self.data.missing_counts[column] or len(attribute.labels) > _MAX_LABELS:
                return False
            # The heading ends in the option, which the cells repeat, perhaps after a letter.
            options = {re.sub(r"^[A-Z][.、]", "", without_fill_in(x)) for x in attribute.labels}
            return len(options) == 1 and options.pop() in attribute.name

        columns = self._take(is_ticked) if self.is_questionnaire else []
        text = N_("Options that are empty where they were not chosen: {names}")
        return self._finding(columns, text, N_("Make yes or no"), "MakeYesNo")

    def _comments(self) -> Iterator[Finding]:
        def is_comment(column: int) -> bool:
            attribute = self.data.attributes[column]
            if not attribute.is_nominal or natural_order(attribute.labels):
                return False
            once = int((np.bincount(self.data.codes(column) + 1)[1:] == 1).sum())
            # "Which suggestion do you like?" has options, each of which several people chose.
            has_options = not (once or headings.is_open_question(attribute.name))
            if has_options or not headings.asks_for_comment(attribute.name):
                answered = len(self.data) - self.data.missing_counts[column]
                labels = attribute.labels[:_MAX_LABELS]
                is_varied = len(set(map(without_fill_in, labels))) > max(_MAX_CODES, answered / 3)
                # Towns and majors are many too, but people repeat them.
                return is_varied and 2 * min(once, sum(map(is_loosely_typed, labels))) > len(labels)
            nothing = {"无", "没有", "暂无", "none", "no", "n/a", "nothing", *NO_ANSWER}
            words = set(map(str.lower, attribute.labels))
            is_optional = self.data.missing_counts[column] > len(self.data) / 10
            return len(words) > _MAX_CODES or (
                is_optional or (len(words) > 3 and bool(words & nothing))
            )

        columns = self._take(is_comment) if self.is_questionnaire else []
        text = N_("Comments, which schemes would take for categories: {names}")
        return self._finding(columns, text, N_("Keep as text"), "MakeFreeText")

    def _identifiers(self) -> Iterator[Finding]:
        # A column that repeats itself in the sample needs no look at every row.
        varied = [i for i in self.data.inputs if i in self._open and self._varies(i)]
        likely = {varied[i] for i in likely_identifiers(self.data.select(varied))}
        text = N_("Different in nearly every row, like an identifier: {names}")
        return self._finding(
            self._take(likely.__contains__), text, N_("Make it an identifier"), "MakeIdentifier"
        )

    def _varies(self, column: int) -> bool:
        return 3 * len(_distinct(self.sample.columns[column])) > len(self.sample)

    def _no_answers(self) -> Iterator[Finding]:
        columns, marks = self._labelled(NO_ANSWER.intersection), set[str]()
        for column in columns:
            marks |= NO_ANSWER.intersection(self.data.attributes[column].labels)
        for column in self._open if self.is_questionnaire else ():
            values = self.data.columns[column]
            below = np.unique(values[values < 0])
            if len(below) and np.isin(below, _NO_ANSWER_CODES).all():
                columns.append(column)
                marks.update(map(exact, below.tolist()))
        text = N_("A mark for no answer is counted as an answer: {names}")
        values_text = block_text([sorted(marks)])
        return self._finding(
            sorted(columns), text, N_("Make missing"), "MarkMissing", "-L", values_text
        )

    def _fill_ins(self) -> Iterator[Finding]:
        columns = self._labelled(
            lambda labels: len(set(map(without_fill_in, labels))) < len(labels)
        )
        text = N_("Each answer typed after “Other” is a label of its own: {names}")
        return self._finding(columns, text, N_("Merge"), "MergeFillIns")

    def _numbers_as_labels(self) -> Iterator[Finding]:
        for column in self._labelled(bool):
            attribute = self.data.attributes[column]
            is_loose = list(map(is_loosely_typed, attribute.labels))
            words = list(compress(attribute.labels, is_loose))
            if not 0 < len(words) < len(attribute.labels):
                continue
            # By rows, since plain answers repeat a few round numbers and loose ones all differ.
            loose = map_labels(self.sample, column, list(map(float, is_loose)))
            if 2 * len(words) >= len(is_loose) and np.sum(loose == 1) >= np.sum(loose == 0):
                continue
            amounts = map_labels(self.data, column, typed_amounts(attribute.name, attribute.labels))
            lost = int(np.isnan(amounts).sum()) - self.data.missing_counts[column]
            # A few labels may be options, as 1, 2, 3 and "4 or more" are.
            may_be_options = len(attribute.labels) <= _MAX_CODES
            if lost > len(self.data) / 10 or (may_be_options and not any(map(is_rough, words))):
                continue
            self._open.remove(column)
            self._amounts[column] = amounts
            text = Message(
                N_(
                    "{name} holds numbers, some typed like “{text}”. "
                    "Others would become missing: {count}"
                )
                if lost
                else N_("{name} holds numbers, some typed like “{text}”."),
                name=short_name(attribute.name, _LONGEST_NAME),
                text=short_name(words[0], _LONGEST_NAME),
                count=lost,
            )
            yield Finding(text, _fix(Message("Make numeric"), "ReadAmounts", [column]), (column,))

    def _far_values(self) -> Iterator[Finding]:
        """A row of nines is a refusal to say. Any other such answer may be true."""
        numbers = (i for i in self._open if self.data.kinds[i] is Kind.NUMERIC)
        columns = {i: self.data.columns[i] for i in numbers} | self._amounts
        for column, values in columns.items() if self.is_questionnaire else ():
            if len(known := values[np.isfinite(values)]) < _MIN_ROWS:
                continue
            low, median, high = quartiles(known)
            far = np.unique(known[np.abs(known - median) > _FAR * max(high - low, 1)])
            if high == low or not 0 < len(far) <= _MAX_CODES:
                continue
            texts = list(map(exact, far.tolist()))
            nines = [text for text in texts if re.fullmatch("-?99+", text)]
            text = Message(
                "{name} is usually near {median}, but has {values}",
                name=short_name(self.data.names[column], _LONGEST_NAME),
                median=readable(median),
                values=abbreviated(nines or texts, _NAMES_SHOWN),
            )
            fix = _fix(
                Message("Make missing"), "MarkMissing", [column], "-L", ",".join(nines or texts)
            )
            yield Finding(text, fix, (column,), routine=bool(nines))

    def _codes(self) -> Iterator[Finding]:
        columns = [i for i in self._open if self._is_coded(i) and i not in self._retyped]
        text = N_("Numbers that look like codes for categories: {names}")
        return self._finding(columns, text, N_("Make nominal"), "NumericToNominal")

    @cached_property
    def _has_worded_answers(self) -> bool:
        """A site exports all options as words or all as codes. Beside words, 3 is a rating."""
        worded = self._labelled(lambda x: len(x) > 1 and all(map(is_loosely_typed, x)))
        return sum(not self.data.attributes[i].multiple_response for i in worded) > 1

    def _is_coded(self, column: int) -> bool:
        name = self.data.names[column]
        if self.data.kinds[column] is not Kind.NUMERIC or not self._has_enough_rows:
            return False
        codes = np.setdiff1d(_distinct(self.sample.columns[column]), _NO_ANSWER_CODES)
        if len(codes) < 2 or not np.isin(codes, range(_MAX_CODES)).all():
            return False
        if column == self.data.class_index and not self.is_questionnaire:
            return len(codes) <= _MAX_CLASS_CODES
        if codes.tolist() == [0, 1]:  # Every scheme reads these as no and yes.
            return bool(headings.outcome_rank(name)) and self.is_questionnaire
        if self.is_questionnaire and self._has_worded_answers:
            return headings.names_a_category(name) or bool(headings.outcome_rank(name))
        if self.is_questionnaire:
            # The options of "how many" are numbered from 1, whereas a count has 0 or goes higher.
            return not headings.asks_for_quantity(name) or (codes[0] == 1 and codes[-1] <= 6)
        return headings.names_a_category(name)

    def _scales(self) -> Iterator[Finding]:
        def is_shuffled(labels: tuple[str, ...]) -> bool:
            answers = (x for x in map(without_fill_in, labels) if x not in NO_ANSWER)
            return is_out_of_order(list(dict.fromkeys(answers)))

        columns = self._labelled(is_shuffled)
        text = N_("Scales or grades out of their natural order: {names}")
        return self._finding(columns, text, N_("Put in order"), "OrderScales")

    def _better_class(self) -> Iterator[Finding]:
        """The last column of a questionnaire is seldom what the others should explain."""
        data, current = self.data, self.data.class_index
        if not self.is_questionnaire or current is None or current in self._settled:
            return

        def is_choice(column: int) -> bool:
            attribute = data.attributes[column]
            if (
                attribute.multiple_response
                or len(attribute.labels) == 1
                or 5 * data.missing_counts[column] > len(data)
            ):
                return False
            few = len(set(map(without_fill_in, attribute.labels[:_MAX_LABELS]))) <= _MAX_CODES
            return few if attribute.is_nominal else self._is_coded(column)

        def likelihood(column: int) -> tuple[int, int]:
            return headings.outcome_rank(data.names[column]), column

        best = max(filter(is_choice, self._open), key=likelihood, default=current)
        if best != current:
            text = Message(
                "The class is {current}, only because it comes last. A likelier one is {name}",
                current=short_name(data.names[current], _LONGEST_NAME),
                name=short_name(data.names[best], 2 * _LONGEST_NAME),
            )
            yield Finding(text, Offer(Message("Make it the class"), class_index=best), (best,))

    def _duplicates(self) -> Iterator[Finding]:
        """Only where chance would hardly give one, as it does among a few labels."""
        data = self.data
        columns = [i for i in range(len(data.names)) if i not in data.identifiers]
        expected = len(data) ** 2 / 2
        for column in columns:
            counts = np.unique(self.sample.columns[column], return_counts=True)[1]
            expected *= float(((counts / len(self.sample)) ** 2).sum())
        if expected > 1e-6:
            return
        keys = np.zeros(len(data), dtype=np.uint64)
        for column in columns:
            keys ^= data.columns[column].view(np.uint64)
            keys *= np.uint64(0x9E3779B97F4A7C15)
            keys ^= keys >> np.uint64(32)
        keys.sort()
        if count := int(np.count_nonzero(keys[1:] == keys[:-1])):
            text = counted(
                count, "One row repeats an earlier one.", "{count} rows repeat earlier ones."
            )
            fix = Offer(Message("Remove the repeats"), "RemoveDuplicates")
            yield Finding(text, fix, routine=False)

    def _hasty_rows(self) -> Iterator[Finding]:
        data = self.data
        for column in data.numeric_inputs if self.is_questionnaire else ():
            seconds = data.columns[column]
            if headings.is_duration(data.names[column]) and data.missing_counts[column] < len(data):
                least = int(np.nanmedian(seconds) / 5)
                if count := int(np.count_nonzero(seconds < least)):
                    text = Message(
                        "Responses that took under {seconds} seconds, "
                        "a fifth of the usual time: {count}",
                        seconds=least,
                        count=count,
                    )
                    fix = Offer(
                        Message("Remove these rows"), f"RemoveWithValues -C {column + 1} -S {least}"
                    )
                    yield Finding(text, fix, (column,), routine=False)

    def _giveaways(self) -> Iterator[Finding]:
        columns = []
        if self.data.class_index is not None:
            rows = self.sample.labelled()
            columns = [i for i in self._open if i in rows.inputs and _gives_class_away(rows, i)]
        text = N_("Enough alone to tell the class, so perhaps made from it: {names}")
        # Where many columns do so, the class is just easy.
        few = columns if len(columns) <= _NAMES_SHOWN else []
        return self._finding(few, text, N_("Remove"), _REMOVE, routine=False)


def _fix(label: Message, name: str, columns: Sequence[int], *options: str) -> Offer:
    # A span would pass over a question whose combinations were taken for an identifier.
    listed = ",".join(str(i + 1) for i in columns) if name == _SPLIT else format_range(columns)
    return Offer(label, join_line([name, "-R", listed, *options]))


def _distinct(values: Floats) -> Floats:
    return np.unique(values[~np.isnan(values)])


def _gives_class_away(data: Dataset, column: int) -> bool:
    known = ~np.isnan(data.columns[column])
    values, target = data.columns[column][known], data.target[known]
    classes, skipped = len(np.unique(target)), data.target[~known]
    # A follow-up question, which only those of one class were asked.
    if classes == 1 and min(len(target), len(skipped)) >= _MIN_RESPONSES:
        return data.class_attribute.is_nominal and target[0] not in skipped
    if len(values) < max(_MIN_ROWS, len(data) / 2) or classes < 2:
        return False
    is_number = data.attributes[column].is_numeric
    if not data.class_attribute.is_nominal:
        return is_number and abs(np.corrcoef(values, target)[0, 1]) > 0.999
    if np.bincount(target.astype(np.intp)).max() > len(target) - 5:
        return False
    if is_number:
        # Each class is one stretch of the values, and no value is in two classes.
        order = np.lexsort((target, values))
        changes = np.diff(target[order]) != 0
        return bool(changes.sum() == classes - 1 and np.diff(values[order])[changes].all())
    counts = CrossCounts.of(data, data.codes(column), np.asarray(data.target, dtype=np.int32))
    return len(counts.rows) == counts.shape[0] <= len(values) / 5


def _rare_classes(data: Dataset) -> Iterator[Finding]:
    if data.class_index is None or not data.class_attribute.is_nominal or len(data) < _MIN_ROWS:
        return
    labels = data.class_attribute.labels
    counts = np.bincount(data.codes(data.class_index) + 1, minlength=len(labels) + 1)[1:]
    if not 2 <= len(present := np.flatnonzero(counts)) <= _MAX_CODES:
        return
    rarest = int(present[counts[present].argmin()])
    count, name = int(counts[rarest]), short_name(labels[rarest], _LONGEST_NAME)
    if count < 5 and 20 * count < len(data) and len(present) > 2:
        fix = Offer(
            Message("Remove these rows"),
            f"RemoveWithValues -C {data.class_index + 1} -L {rarest + 1} -H",
        )
    elif 20 * count * len(present) < len(data):
        fix = Offer(Message("Balance the classes"), "SupervisedResample -B 1")
    else:
        return
    text = Message(
        "The class {name} has only {count} of the {rows} rows, so a model may ignore it.",
        name=name,
        count=count,
        rows=len(data),
    )
    yield Finding(text, fix, (data.class_index,), routine=False)


def fix_text(data: Dataset, finding: Finding) -> str:
    """The fix as it is typed: a filter, or the flag that chooses the class."""
    fix = finding.fix
    return fix.command if fix.class_index is None else f"-c {data.number_of(fix.class_index)}"


def findings_table(data: Dataset, findings: Sequence[Finding]) -> Table:
    rows = [(finding.text, fix_text(data, finding)) for finding in findings]
    return Table.of_rows(Message("Check of the data"), (Message("Finding"), Message("Fix")), rows)
