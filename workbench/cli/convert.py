"""`pukeko convert IN OUT`"""

from collections.abc import Sequence
from pathlib import Path

from algorithms.core.messages import Message, PukekoError, _
from algorithms.data.loading import load
from algorithms.data.saving import SAVE_SUFFIXES, save, saved_suffix
from workbench.commands.reading_flags import ReadingParser, read_choices


def main(arguments: Sequence[str]) -> int:
    parser = ReadingParser("convert", _("Save a data file in another format."))
    parser.add_argument("source", metavar="IN")
    parser.add_argument("target", metavar="OUT", help=", ".join(SAVE_SUFFIXES))
    given = parser.parse_intermixed_args(arguments)
    saved_suffix(given.target)
    target = Path(given.target)
    # A workbook's other sheets, or the rows left out, would be lost for good.
    if target.exists() and Path(given.source).exists() and target.samefile(given.source):
        raise PukekoError(Message("Give the converted file a name of its own."))
    save(load(given.source, read_choices(given)), target)
    return 0
