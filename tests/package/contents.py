"""Check that trimming took nothing that is used, and the kernels of one class of processor."""

import ast
import importlib
import sys
from contextlib import redirect_stdout
from io import StringIO
from pathlib import Path

from algorithms import load
from algorithms.core import kernel_store
from algorithms.data.saving import SAVE_SUFFIXES, save
from algorithms.runs.precompile import entry_kernels
from workbench.cli.main import main

LIBRARIES = Path(sys.prefix, "Lib/site-packages")
LEFT_OUT = {"distributed", "dask", "fcntl", "resource"}  # an extra, and Unix's


def import_everything_named():
    """Imports inside functions too, which would fail only once a student got there."""
    for source in [*LIBRARIES.glob("algorithms/**/*.py"), *LIBRARIES.glob("workbench/**/*.py")]:
        for node in ast.walk(ast.parse(source.read_bytes())):
            is_from = isinstance(node, ast.ImportFrom)
            if is_from or isinstance(node, ast.Import):
                first = node.module if is_from else node.names[0].name
                if first.partition(".")[0] not in {*LEFT_OUT, "_typeshed", "__future__"}:
                    with_names = [each.name for each in node.names] if is_from else []
                    importlib.__import__(first, fromlist=with_names)


def save_every_format():
    iris = load("iris.arff")
    for suffix in SAVE_SUFFIXES:
        save(iris, f"copy{suffix}")
        assert len(load(f"copy{suffix}")) == 150


def load_kernels(processor):
    target = next(each for each in kernel_store.targets() if each[1] == processor)
    can_run = target in kernel_store.usable_targets()
    kernel_store.usable_targets = lambda: [target]
    for kernel in entry_kernels():
        code = kernel_store.read(kernel.name)
        assert code, f"{kernel.name} is not built for {processor}"
        kernel_store.load(kernel.name, code)
    if can_run:
        with redirect_stdout(StringIO()) as text:
            main(["run", "J48", "-t", "credit-g.arff"])
        assert "Correctly Classified Instances 705 " in " ".join(text.getvalue().split())


if __name__ == "__main__":
    load_kernels(sys.argv[1])
    if sys.argv[1] == "x86-64":
        import_everything_named()
        save_every_format()
