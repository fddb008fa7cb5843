"""`pukeko run` for an associator."""

import time
from collections.abc import Iterator

from algorithms.associators.base import Associator
from algorithms.core.formats import rounded
from algorithms.core.messages import N_
from algorithms.runs.associate import AssociateRequest
from algorithms.schemes.scheme import Focus
from algorithms.views.printing import working_text
from workbench.commands.advice import identifier_lines, print_advice
from workbench.commands.flags import DataFiles, Flag, FlagValues

FLAGS = (Flag("-t", "FILE", N_("The data")),)


def read_request(scheme: Associator, flags: FlagValues) -> AssociateRequest:
    data, history = flags.prepared("-t")
    return AssociateRequest(scheme=scheme, data=data, history=history)


def tokens(request: AssociateRequest, files: DataFiles) -> list[str]:
    return files.tokens("-t", request)


def run(scheme: Associator, flags: FlagValues) -> Iterator[str]:
    request = read_request(scheme, flags)
    started = time.perf_counter()
    model = request.train()
    seconds = time.perf_counter() - started
    yield from identifier_lines(request)
    yield model.text()
    yield f"=== Evaluation ===\n\nElapsed time: {rounded(seconds, 3)}s\n"
    print_advice(request, model, flags)
    if flags.shows_working:
        yield from working_text(scheme.working(request.training_data(), model, Focus()))
