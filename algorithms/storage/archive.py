"""A saved file as a whole: its document, its version, and what to say if it will not open."""

import json
from collections.abc import Callable
from typing import Any

from algorithms.core.files import PathLike, cannot_open
from algorithms.core.messages import Message, PukekoError
from algorithms.storage.containers import DOCUMENT, Content, opened
from algorithms.storage.entries import Reader, Writer, json_bytes
from algorithms.storage.formats import Record

FORMAT = "pukeko"
VERSION = 2


def entries_of(root: Record, value: object) -> dict[str, Content]:
    """All that a file of this value holds. The document names its root by the record's name."""
    writer = Writer()
    written = root.write(writer, value)
    document = {"format": FORMAT, "version": VERSION, root.name: written, **writer.lists}
    return {DOCUMENT: [json_bytes(document)], **writer.entries}


def read_archive(
    path: PathLike, root: Record, what: Message, try_out: Callable[[Any], None] | None = None
) -> Any:
    """Open a saved file whose root must be this record, which messages call `what`.

    An unforeseen error in `try_out` also means that the file is damaged.
    """
    try:
        with opened(path) as read_entry:
            document = json.loads(read_entry(DOCUMENT))
            if document["format"] != FORMAT:
                raise ValueError("another program's file")
            if document["version"] > VERSION:
                raise PukekoError(
                    Message(
                        "{path} was saved by a newer Pukeko. Update Pukeko to open it.",
                        path=str(path),
                    )
                )
            if document["version"] == 1:
                from algorithms.storage.version_1 import migrated

                document, read_entry = migrated(document, read_entry)
            if root.name not in document:
                raise PukekoError(
                    Message("{path} is a Pukeko file, but not a {what}.", path=str(path), what=what)
                )
            value = root.read(Reader(document, read_entry), document[root.name])
        if try_out:
            try_out(value)
    except (FileNotFoundError, PermissionError, IsADirectoryError) as error:
        raise cannot_open(path, error) from error
    except (PukekoError, MemoryError):
        raise
    except Exception as error:  # Constructors and zip readers can raise anything on bad bytes.
        raise PukekoError(
            Message("{path} is damaged, or is not a Pukeko {what}.", path=str(path), what=what)
        ) from error
    return value
