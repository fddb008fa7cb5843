"""Finding in a working what an exercise asks for, and whether another working is as hard."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from algorithms.core.formats import abbreviated, readable
from algorithms.core.messages import Message, PukekoError, Translatable
from algorithms.evaluation.working import STEP_KEYS
from algorithms.exercises.askable import AskableStep, askable_steps
from algorithms.exercises.exercise import Ask
from algorithms.views.figure import Figure
from algorithms.views.step import Step
from algorithms.views.table import Table

MAX_STEPS = 500
_FEWEST_STEPS = 3
_MOST_TIES = 2  # a table is seldom found that undoes more
_USUAL_STEPS = 8
_USUAL_FIGURES = 24


@dataclass(frozen=True, eq=False)
class Part:
    """One answer to give."""

    key: str  # in a handed-in file: "split 2/gain"
    figure: Figure
    marks: float

    @property
    def answer(self) -> str:
        """As the working prints it."""
        value = self.figure.value
        return value if isinstance(value, str) else readable(value)


@dataclass(frozen=True, eq=False)
class Question:
    """An asked step. A student may see `task`, `tables` and each part's name and marks."""

    asked: AskableStep
    parts: tuple[Part, ...]

    @property
    def task(self) -> Translatable:
        return self.asked.task

    @property
    def tables(self) -> tuple[Table, ...]:
        """What is stated beyond the data, then the tables to fill in."""
        blanks = self.asked.blank_tables(part.figure for part in self.parts)
        return (*(self.asked.step.stated or ()), *blanks)

    @property
    def marks(self) -> float:
        return sum(part.marks for part in self.parts)


@dataclass(frozen=True, eq=False)
class Questions:
    """The asked steps of one working, in order, and all the steps as far as the last of them."""

    asked: tuple[Question, ...]
    steps: tuple[AskableStep, ...]

    @property
    def parts(self) -> list[Part]:
        return [part for question in self.asked for part in question.parts]

    @property
    def asks(self) -> tuple[Ask, ...]:
        """What sets exactly these, with each figure and its marks named."""
        return tuple(
            Ask(q.asked.name, tuple(p.figure.key for p in q.parts), tuple(p.marks for p in q.parts))
            for q in self.asked
        )

    @property
    def is_tied(self) -> bool:
        """A tie on the way to an asked step would change that step too."""
        return any(each.is_tied for each in self.steps) or any(p.figure.tied for p in self.parts)

    def counterparts(self, working: Iterable[Step]) -> "Questions | None":
        """The same questions of another working, unless it is tied or takes another course."""
        waiting = {(q.asked.kind, q.asked.ordinal): q for q in self.asked}
        course = (_stage(each) for each in self.steps if each.step.figures)
        steps, asked = [], []
        for each in islice(askable_steps(working), MAX_STEPS):
            if each.is_tied or (each.step.figures and _stage(each) != next(course, None)):
                return None
            steps.append(each)
            if question := waiting.pop((each.kind, each.ordinal), None):
                figures = each.having([part.figure.key for part in question.parts])
                if figures is None or len(each.usual) != len(question.asked.usual):
                    return None
                if any(figure.tied for figure in figures):
                    return None
                pairs = zip(question.parts, figures, strict=True)
                asked.append(Question(each, tuple(Part(p.key, f, p.marks) for p, f in pairs)))
            if not waiting:
                return Questions(tuple(asked), tuple(steps))
        return None


def questions_of(working: Iterable[Step], asks: Sequence[Ask] = ()) -> Questions:
    """Raises a PukekoError for what the working lacks, and for a figure that is given away."""
    steps = list(islice(askable_steps(working), MAX_STEPS))
    asks = asks or usual_asks(steps)
    if not asks:
        raise PukekoError(Message("This working has no figures to ask for."))
    named = {str(name): each for each in steps for name in (each.name, each.number)}
    chosen: dict[AskableStep, Ask] = {}
    for ask in asks:
        if (found := named.get(" ".join(str(ask.step).lower().split()))) is None:
            names = abbreviated((str(each.name) for each in steps if each.usual), 12)
            raise PukekoError(
                Message("The working has no step {step}. Try {names}.", step=ask.step, names=names)
            )
        if found in chosen:
            raise PukekoError(Message("Step {step} is asked twice.", step=ask.step))
        chosen[found] = ask
    ordered = sorted(chosen, key=lambda each: each.number)
    asked = tuple(_question(each, chosen[each], ordered) for each in ordered)
    return Questions(asked, tuple(steps[: ordered[-1].number]))


def usual_asks(steps: Iterable[AskableStep]) -> tuple[Ask, ...]:
    """The first steps, about a page of them. A tie, or a step that tells a choice, ends them."""
    taken: list[AskableStep] = []
    for each in (each for each in steps if each.usual):
        told = (old.usual.get(key) for old in taken for key in given_away(old, [each]))
        count = sum(len(one.usual) for one in (*taken, each))
        if any(figure and isinstance(figure.value, str) for figure in told):
            break
        if taken and (len(taken) == _USUAL_STEPS or count > _USUAL_FIGURES):
            break
        if each.kind in STEP_KEYS and any("prediction" in old.usual for old in taken):
            break  # a score needs the rows' own classes, which hint at the predictions
        if each.is_tied and len(taken) >= _FEWEST_STEPS:
            break
        if sum(old.is_tied for old in taken) >= _MOST_TIES:
            break
        taken.append(each)
    kept = ((each, tuple(_untold(each, taken))) for each in taken)
    return tuple(Ask(each.name, keys) for each, keys in kept if keys)


def given_away(step: AskableStep, asked: Iterable[AskableStep]) -> dict[str, AskableStep]:
    """The keys of this step's figures that later ones among `asked` tell, and which one does."""
    return {
        told.partition("/")[2]: later
        for later in asked
        for told in later.step.tells
        if later.number > step.number and told.partition("/")[0] == step.kind
    }


def _untold(step: AskableStep, asked: Iterable[AskableStep]) -> Iterator[str]:
    told = given_away(step, asked)
    return (key for key in step.usual if key not in told)


def _stage(each: AskableStep) -> tuple[str, str]:
    return each.kind, each.step.case


def _question(step: AskableStep, ask: Ask, asked: Sequence[AskableStep]) -> Question:
    keys = ask.figures or tuple(_untold(step, asked)) or tuple(step.usual)
    told = given_away(step, asked)
    for key in keys:
        if key in told:
            raise PukekoError(
                Message(
                    "Step {later} gives away the figure {key} of step {step}. Ask only one.",
                    later=told[key].name,
                    key=key,
                    step=ask.step,
                )
            )
    if not keys or step.having(keys) is None or len(set(keys)) < len(keys):
        raise PukekoError(
            Message(
                "Name each figure of step {step} once. It has: {names}.",
                step=ask.step,
                names=abbreviated(
                    [*step.usual, *(k for k in step.figures if k not in step.usual)], 12
                )
                or "–",
            )
        )
    if len(ask.marks) not in (1, len(keys)):
        raise PukekoError(
            Message("Step {step} needs one mark, or one for each figure.", step=ask.step)
        )
    marks = dict(zip(keys, ask.marks * len(keys), strict=False))
    parts = (
        Part(f"{step.name}/{key}", figure, marks[key])
        for key, figure in step.figures.items()
        if key in marks
    )
    return Question(step, tuple(parts))
