"""`pukeko run` for an associator."""

import time
from collections.abc import Iterator

from algorithms.associators.base import Associator
from algorithms.core.formats import rounded
from algorithms.core.messages import N_
from algorithms.runs.associate import AssociateRequest
from algorithms.schemes.scheme import Focus
from algorithms.views.printing import working_text
from workbench.cli.flags import FILTER, WORKING, Flag, Given

FLAGS = (Flag("-t", "FILE", N_("The data")), FILTER, WORKING)


def run(scheme: Associator, flags: Given) -> Iterator[str]:
    data, history = flags.prepared("-t")
    request = AssociateRequest(scheme=scheme, data=data, history=history)
    started = time.perf_counter()
    model = request.train()
    seconds = time.perf_counter() - started
    yield model.text()
    yield f"=== Evaluation ===\n\nElapsed time: {rounded(seconds, 3)}s\n"
    if WORKING.flag in flags:
        yield from working_text(scheme.working(request.training_data(), model, Focus()))
