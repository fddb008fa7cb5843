"""How large a data file may be. Each limit is far above any lab's table."""

from algorithms.core.messages import Message, PukekoError

MAX_BYTES = 2_000_000_000  # on disk, and again when unpacked
MAX_WORKBOOK_BYTES = 1_000_000_000  # unpacked
MAX_COLUMNS = 100_000
MAX_SPARSE_COLUMNS = 250_000
MAX_CELLS = 500_000_000  # each takes eight bytes; a sparse table counts those that are not 0
MAX_LABELS = 1_000_000  # of one nominal attribute


def check_bytes(size: int, limit: int) -> None:
    if size > limit:
        raise PukekoError(
            Message("It holds more than the limit of {limit} MB.", limit=limit // 1_000_000)
        )


def check_width(columns: int, limit: int) -> None:
    if columns > limit:
        raise PukekoError(
            Message("It has more than the limit of {limit} columns.", limit=f"{limit:,}")
        )


def check_shape(rows: int, columns: int) -> None:
    check_width(columns, MAX_COLUMNS)
    if rows * columns > MAX_CELLS:
        raise PukekoError(
            Message(
                "Its {rows} rows of {columns} columns are more than the limit of {limit} cells.",
                rows=f"{rows:,}",
                columns=f"{columns:,}",
                limit=f"{MAX_CELLS:,}",
            )
        )


def check_dense(rows: int, columns: int) -> None:
    """For sparse data that is about to be made dense."""
    if rows * columns > MAX_CELLS:
        raise PukekoError(too_large_dense(rows, columns))


def too_large_dense(rows: int, columns: int) -> Message:
    return Message(
        "This needs every cell of the sparse data, and {rows} rows of {columns} columns are more "
        "than the limit of {limit} cells. Keep fewer attributes or rows.",
        rows=f"{rows:,}",
        columns=f"{columns:,}",
        limit=f"{MAX_CELLS:,}",
    )


def check_listed(cells: int) -> None:
    if cells > MAX_CELLS:
        raise PukekoError(
            Message(
                "It has more than the limit of {limit} cells that are not 0.",
                limit=f"{MAX_CELLS:,}",
            )
        )


def check_labels(name: str, count: int) -> None:
    if count > MAX_LABELS:
        raise PukekoError(
            Message(
                "Attribute {name} has more than the limit of {limit} labels.",
                name=name,
                limit=f"{MAX_LABELS:,}",
            )
        )
