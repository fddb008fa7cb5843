import pytest

from algorithms.data import arrow_csv


@pytest.fixture
def in_small_blocks(monkeypatch):
    """Call it to send even a small text through Arrow, a few lines at a time."""

    def switch(size=40):
        monkeypatch.setattr(arrow_csv, "ARROW_PAYS", 0)
        monkeypatch.setattr(arrow_csv, "BLOCK_SIZE", size)

    return switch
