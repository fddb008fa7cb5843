"""Turning whatever went wrong into a message for the user."""

import traceback

from algorithms.core.files import cause_of
from algorithms.core.messages import Message, PukekoError


class UnexpectedError(PukekoError):
    """A fault of Pukeko's own. `details` is for the log."""

    details = ""


def as_user_error(error: BaseException) -> PukekoError:
    if isinstance(error, PukekoError):
        return error
    if isinstance(error, MemoryError):
        return PukekoError(
            Message("There is not enough memory for this. Try fewer rows or attributes.")
        )
    if isinstance(error, OSError) and error.errno:
        return PukekoError(
            Message("Cannot use a file that this needs: {cause}.", cause=cause_of(error))
        )
    fault = UnexpectedError(
        Message(
            "Something went wrong inside Pukeko ({kind}). Your work is kept; "
            "the log has details to copy.",
            kind=type(error).__name__,
        )
    )
    fault.details = "".join(traceback.format_exception(error))
    return fault
