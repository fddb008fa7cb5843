"""Kernels give the same bits plain or built, and load without Numba from any state of store."""

import itertools
import math
import os
import subprocess
import sys
import threading
from pathlib import Path
from types import ModuleType
from typing import NamedTuple

import llvmlite.binding as llvm
import numpy as np
import pytest
from filelock import FileLock
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from algorithms.core import kernel_store, kernels, progress
from algorithms.core.arrays import Flags, Floats, Indices, Matrix, frozen
from algorithms.core.compiling import object_code
from algorithms.core.kernels import Kernel, forced, kernel
from algorithms.runs import precompile
from workbench.cli.main import main

ROOT = Path(__file__).parents[2]
SHUFFLE = """
import sys
from algorithms.core.java_random import JavaRandom
print(JavaRandom(1).integers(10, {count})[:5].tolist(), "numba" in sys.modules)
"""
JAVAS_DRAWS = "[5, 8, 7, 3, 4]"
LARGE = 500_000
OFFSET = 1.0


class Table(NamedTuple):
    cells: Matrix[Floats]
    chosen: tuple[Indices, Flags]
    scale: float


@kernel(inline=True)
def _term(value: float) -> float:
    return math.log(abs(value) + OFFSET) * value + np.rint(value) + math.erf(value)


@kernel
def _add_terms(table: Table, skipped: int, negated: bool, sums: Floats) -> tuple[int, float, bool]:
    rows, used = table.chosen
    total = 0.0
    for row in rows[skipped:]:
        for column in range(table.cells.shape[1]):
            if used[column]:
                sums[column] += _term(table.cells[row, column]) * table.scale + total
                total += sums[column] / 3
    return len(rows) - skipped, -total if negated else total, total > 0


@kernel(checked=True)
def _at(values: Floats, place: int) -> float:
    return values[place]


@kernel
def _through_a_caller(values: Floats, place: int) -> float:
    return _at(values, place)


def afresh(known):
    """The kernel as a new process meets it."""
    return Kernel(known.source, known.checked, known.inline)


def module_with(scale):
    module = ModuleType("constants")
    module.scale = scale
    return module


@pytest.fixture
def store(tmp_path, monkeypatch):
    monkeypatch.setenv("PUKEKO_CACHE", str(tmp_path / "实验课"))
    monkeypatch.setattr(kernel_store, "INSTALLED", tmp_path / "installed")
    return kernel_store.cache_folder()


def draw(cache, count, before=""):
    environment = {**os.environ, "PUKEKO_CACHE": str(cache), "PYTHONPATH": str(ROOT)}
    del environment["PUKEKO_DEBUG"]
    command = [sys.executable, "-c", before + SHUFFLE.format(count=count)]
    done = subprocess.run(command, env=environment, capture_output=True, text=True)
    return done.stdout.strip(), done.stderr.strip()


@given(arrays(float, (5, 9), elements=st.floats(-1e6, 1e6)), st.integers(0, 3), st.booleans())
def test_built_and_plain_give_the_same_bits(cells, skipped, negated):
    table = Table(frozen(cells), (np.array([4, 0, 2], np.int32), cells[0] >= 0), 3)
    found = []
    for way in ("plain", "compiled"):
        sums = np.zeros(9)
        with forced(way):
            answer = _add_terms(table, np.int32(skipped), negated, sums=sums)
        found.append((answer, sums.tobytes()))
    assert found[0] == found[1]


WRONG = {
    "single precision": np.arange(4, dtype=np.float32),
    "integers of the same size": np.arange(4, dtype=np.int64),
    "big-endian": np.arange(4, dtype=">f8"),
    "every other cell": np.arange(8.0)[::2],
    "backwards": np.arange(4.0)[::-1],
    "a matrix": np.arange(4.0).reshape(4, 1),
    "a list": [0.0, 1.0, 2.0, 3.0],
}


@pytest.mark.parametrize("values", WRONG.values(), ids=WRONG)
def test_an_undeclared_array_is_never_read_as_a_declared_one(values, monkeypatch):
    with forced("compiled"), pytest.raises(TypeError, match="undeclared types"):
        _at(values, 2)
    monkeypatch.delenv("PUKEKO_DEBUG")
    assert _at(values, 2) == values[2]


@pytest.mark.parametrize("arguments", [(), (1.5,), (None,), (1 << 70,), (1, 2)])
def test_undeclared_numbers_are_refused(arguments):
    with forced("compiled"), pytest.raises(TypeError, match="undeclared types"):
        _at(np.zeros(3), *arguments)


@pytest.mark.parametrize("reader", [_at, _through_a_caller])
def test_a_checked_kernel_raises_out_of_bounds(reader):
    with forced("compiled"):
        assert reader(np.arange(3.0), -1) == 2
        with pytest.raises(IndexError):
            reader(np.arange(3.0), 3)


def test_an_unaligned_array_runs_compiled():
    with forced("compiled"):
        assert _at(np.frombuffer(b"\0" + np.arange(4.0).tobytes(), offset=1), 2) == 2


def test_calls_leak_no_reference():
    values = np.zeros(3)
    with forced("compiled"):
        before = sys.getrefcount(values)
        answers = [_at(values, 0) for _ in range(3)]
    assert sys.getrefcount(values) == before
    assert sys.getrefcount(answers.pop()) == sys.getrefcount(float(before))


def test_python_runs_while_a_kernel_does():
    @kernel
    def wait(flags: Floats, also: Floats) -> bool:
        """Writing through a second name makes the compiler read the first again."""
        for _ in range(1 << 34):
            also[1] = 1.0
            if flags[0]:
                return True
        return False

    flags, answers = np.zeros(2), []
    with forced("compiled"):
        thread = threading.Thread(target=lambda: answers.append(wait(flags, flags)))
        thread.start()
        while thread.is_alive() and not flags[1]:
            thread.join(0.01)
        flags[0] = 1
        thread.join()
    assert answers == [True]


def test_a_kernel_that_allocates_or_breaks_a_signature_is_not_built():
    @kernel
    def allocates(count: int) -> float:
        return np.ones(count).sum()

    @kernel
    def truncates(values: Floats) -> float:
        return _at(values, values[0])

    @kernel
    def flattens(values: Matrix[Floats]) -> float:
        return _at(values, 0)

    for each, said in (
        (allocates, "np.empty"),
        (truncates, "not float64"),
        (flattens, "not unaligned array"),
    ):
        with pytest.raises(Exception, match=said):
            object_code(each, kernel_store.usable_targets()[0])


def test_a_change_to_a_callee_renames_the_kernel(monkeypatch):
    assert afresh(_add_terms).name == _add_terms.name
    monkeypatch.setitem(globals(), "OFFSET", 2.0)
    monkeypatch.setitem(globals(), "_term", afresh(_term))
    assert afresh(_add_terms).name != _add_terms.name


@pytest.mark.parametrize(
    "holding",
    [
        lambda last: np.append(np.zeros(5_000), [last, *np.zeros(5_000)]),
        lambda last: (0, np.float32(last)),
        module_with,
    ],
    ids=["array", "tuple", "module"],
)
def test_a_change_inside_any_global_renames_the_kernel(holding, monkeypatch):
    @kernel
    def reads() -> float:
        return OFFSET.scale

    names = []
    for last in (1.0, 1.0, 2.0):
        monkeypatch.setitem(globals(), "OFFSET", holding(last))
        names.append(afresh(reads).name)
    assert names[0] == names[1] != names[2]


def test_a_small_input_never_waits_and_a_large_one_says_so_once(tmp_path):
    assert draw(tmp_path, 5) == (f"{JAVAS_DRAWS} False", "")
    said = "Compiling, which happens once on this computer"
    assert draw(tmp_path, LARGE) == (f"{JAVAS_DRAWS} True", said)
    assert draw(tmp_path, LARGE) == (f"{JAVAS_DRAWS} False", "")


def test_errors_are_raised_in_a_process_without_numba(store):
    kernel_store.keep(_at.name, object_code(_at, kernel_store.usable_targets()[0]))
    script = f"""
import sys, numpy
from algorithms.core.kernel_store import load, read
for arguments in ((numpy.ones(2), 1), (numpy.ones(2), 2), ([], 0)):
    try:
        print(load("{_at.name}", read("{_at.name}"))(arguments))
    except Exception as error:
        print(type(error).__name__, "numba" in sys.modules)
"""
    printed = subprocess.check_output([sys.executable, "-c", script], cwd=ROOT, text=True)
    assert printed.splitlines() == ["1.0", "IndexError False", "TypeError False"]


def test_without_numbas_private_parts_its_public_compiler_serves(tmp_path):
    broken = "import numba.core.codegen; del numba.core.codegen.AOTCodeLibrary"
    in_numba = "\nfrom algorithms.core.java_random import _fill_below as k\nimport atexit"
    in_numba += "\natexit.register(lambda: print(len(k._jitted.signatures)))"
    assert draw(tmp_path, LARGE, broken + in_numba)[0].splitlines() == [f"{JAVAS_DRAWS} True", "1"]
    assert not list(tmp_path.iterdir())


def waits(values):
    said = []
    with progress.listening_to_announcements(lambda doing, _share: said.append(doing)):
        assert afresh(_at)(values, 7) == values[7]
    return bool(said)


@pytest.mark.parametrize("damage", [lambda code: code[:-9], lambda code: code[:99] + code[100:]])
def test_a_damaged_file_is_built_again(store, damage):
    values = np.arange(float(LARGE))
    assert waits(values)
    (file,) = store.rglob(_at.name)
    file.write_bytes(damage(file.read_bytes()))
    assert waits(values)
    assert not waits(values)


def test_a_file_under_another_name_or_processor_is_not_loaded(store):
    target = kernel_store.usable_targets()[0]
    other = kernel_store.file_of(_at.name, (target[0], "newer"), store)
    kernel_store.write_file(other, b"not for this processor")
    kernel_store.keep(_through_a_caller.name, b"another kernel")
    for misplaced in (other, kernel_store.file_of(_through_a_caller.name, target, store)):
        misplaced.replace(kernel_store.file_of(_at.name, target, store))
        assert kernel_store.read(_at.name) is None


def test_asking_whether_it_runs_compiled_waits_only_for_a_large_array(store):
    assert not afresh(_at).runs_compiled(np.zeros(3))
    assert afresh(_at).runs_compiled(np.zeros(LARGE))
    assert afresh(_at).runs_compiled(np.zeros(3))
    with forced("plain"):
        assert not afresh(_at).runs_compiled(np.zeros(3))


def test_a_store_that_cannot_be_written(store):
    store.parent.touch()
    assert waits(np.arange(float(LARGE)))


def test_a_long_run_of_small_calls_compiles_where_no_build_can_come(store, monkeypatch):
    store.parent.touch()
    monkeypatch.setattr(kernels, "thread_time", itertools.count(step=2).__next__)
    slow, values, compiled = afresh(_at), np.arange(3.0), []
    for _call in range(4):
        assert slow(values, 1) == 1
        compiled.append(slow.runs_compiled(values))
    assert compiled == [False, False, True, True]


def test_a_plain_run_asks_the_builder_and_changes_over(store, monkeypatch):
    store.mkdir(parents=True)
    monkeypatch.setattr(kernel_store, "start_builder", lambda: True)
    kernel_store.ask_for.cache_clear()
    wanted = afresh(_at)
    assert wanted(np.arange(3.0), 1) == 1
    built = []
    build = precompile._build
    monkeypatch.setattr(precompile, "_build", lambda *job: built.append(job[0]) or build(*job))
    monkeypatch.setattr(precompile, "entry_kernels", lambda: [_through_a_caller, _at])
    precompile.prepare()
    assert built == [_at, _through_a_caller]
    with pytest.raises(IndexError, match=_at.name):
        wanted(np.arange(3.0), 3)


def test_prepare_follows_a_builder_that_is_at_work(store, monkeypatch):
    store.mkdir(parents=True)
    monkeypatch.setattr(precompile, "entry_kernels", lambda: [_at])
    monkeypatch.setattr(precompile, "_build", lambda *_job: pytest.fail("a second builder"))
    code = object_code(_at, kernel_store.usable_targets()[0])
    other_builder = progress.listening(lambda *_: kernel_store.keep(_at.name, code))
    with FileLock(store / "builder.lock"), other_builder:
        precompile.prepare()
    assert kernel_store.read(_at.name) == code


def test_prepare_on_the_command_line(store, monkeypatch, capsys):
    monkeypatch.setattr(precompile, "entry_kernels", lambda: [_at, _through_a_caller])
    store.parent.touch()
    assert main(["prepare"]) == 1
    assert "Cannot write" in capsys.readouterr().err
    store.parent.unlink()
    assert main(["prepare"]) == 0
    assert "Compiling kernel 2 of 2" in capsys.readouterr().out
    assert main(["prepare"]) == 0
    assert "Compiling" not in capsys.readouterr().out


def test_an_older_processor_finds_its_own_build_in_the_installation(store, monkeypatch):
    monkeypatch.setattr(precompile, "entry_kernels", lambda: [_at])
    precompile.build_for_package(kernel_store.INSTALLED)
    monkeypatch.setattr(llvm, "get_host_cpu_features", lambda: {"avx": True, "avx2": False})
    (older,) = kernel_store.usable_targets.__wrapped__()
    assert older[1] in ("x86-64", "generic")
    monkeypatch.setattr(kernel_store, "usable_targets", lambda: [older])
    assert not waits(np.arange(float(LARGE)))
    assert not store.exists()


@pytest.mark.parametrize(("system", "start"), [("win32", b"\x7fELF"), ("darwin", b"\xcf\xfa")])
def test_building_for_another_system(system, start):
    assert object_code(_at, kernel_store.targets(system)[-1]).startswith(start)


def test_the_list_holds_what_python_calls_and_every_kernel_is_annotated():
    entries = precompile.entry_kernels()
    names = [each.source.__name__ for each in entries]
    assert {"grow_by_ratio", "grow_by_gain", "_shuffle"} <= set(
        names
    ) and "_sort_labels" not in names
    for each in entries:
        assert len(each.signature) == each.source.__code__.co_argcount + 1
