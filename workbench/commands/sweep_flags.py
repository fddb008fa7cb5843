"""The flags of a sweep in `pukeko run`, to and from its request."""

from algorithms.core.messages import Message, PukekoError
from algorithms.experiments.plan import Measure
from algorithms.experiments.sweep import Sweep
from algorithms.experiments.sweep_request import SweepRequest
from algorithms.runs.base import Request
from algorithms.runs.classify import ClassifyRequest
from algorithms.schemes.options import Option, Setting
from workbench.commands.flags import OVERVIEW, WORKING, FlagValues
from workbench.commands.model_flags import MODEL_FLAGS

# These are about one model, and would be left out without a word.
_CLASHES = (
    *("-m", "-p", "--cost-benefit", WORKING.flag, OVERVIEW.flag),
    *(each.flag for each in MODEL_FLAGS),
)


def sweep_request(single: ClassifyRequest, flags: FlagValues) -> SweepRequest:
    if clash := next((flag for flag in _CLASHES if flag in flags), None):
        raise PukekoError(Message("--sweep does not go with {other}.", other=clash))
    name, sign, values = flags["--sweep"].partition("=")
    if not sign:
        raise PukekoError(Message("Give --sweep a name and its values, as in K=1,3,5."))
    option = Option("--measure", "measure", "")
    measure = Setting("measure", option, Measure, None, optional=True, repeated=False)
    sweep = Sweep(
        name.strip(),
        values,
        flags.number("--noise", "noise", 0, at_least=0, at_most=100),
        flags.number("--repeats", "repeats", 1, at_least=1),
        measure.accept(flags.get("--measure")),
    )
    return SweepRequest(
        scheme=single.scheme,
        data=single.data,
        history=single.history,
        mode=single.mode,
        sweep=sweep,
    )


def sweep_tokens(request: Request) -> list[str]:
    """None for a request that is no sweep."""
    if not isinstance(request, SweepRequest):
        return []
    sweep = request.sweep
    return [
        *("--sweep", f"{sweep.vary}={sweep.values}"),
        *("--noise", str(sweep.noise)) * bool(sweep.noise),
        *("--repeats", str(sweep.repeats)) * (sweep.repeats > 1),
        *(("--measure", sweep.measure.value) if sweep.measure else ()),
    ]
