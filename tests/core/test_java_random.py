import pytest

from algorithms.core.java_random import JavaRandom
from algorithms.core.kernels import forced


@pytest.mark.parametrize("way", ["plain", "compiled"])
def test_seed_one_gives_the_numbers_of_java(way):
    with forced(way):
        assert list(JavaRandom(1).integers(10, 5)) == [5, 8, 7, 3, 4]
        assert JavaRandom(1).next_int() == -1155869325
        assert JavaRandom(1).doubles(1)[0] == 0.7308781907032909


def test_a_shuffle_swaps_each_row_with_an_earlier_one():
    draws, rows = JavaRandom(-7), list(range(50))
    for last in range(49, 0, -1):
        other = draws.next_int(last + 1)
        rows[last], rows[other] = rows[other], rows[last]
    with forced("compiled"):
        assert list(JavaRandom(-7).permutation(50)) == rows
