"""Finding a file, the limits on its size, and damage of any kind."""

import gzip
import random
import subprocess
import sys
from contextlib import suppress

import pytest
import xlsxwriter

from algorithms.core.messages import PukekoError
from algorithms.data import limits
from algorithms.data.loading import load, read, read_pasted
from algorithms.data.samples import load_sample, samples
from algorithms.data.saving import save
from tests.data.cells import cells_of

SEEDS = [
    "@relation r\n@attribute x real\n@attribute c {a,'b c'}\n@attribute y real\n@data\n"
    "1.5,a,2\n0,'b c',-3\n?,a,0,{2}\n{0 1,1 a}\n{2 5}\n",
    "@relation r\n@attribute s string\n@attribute d date yyyy-MM-dd\n@data\n"
    "'a\\n',2024-01-31\n?,?\nb,2024-02-29\n",
    'Title\nname,day,price\n"A, B",2024/3/5,"1,250.5"\nC,17/03/2024,NA\nD,,7\nTotal,,9\n',
    "a;b\n1,5;2\n3;4,25\n5;6\n",
    "x,y\n1,2.5\n3,4\n5,\n7,8\n",
    "TID,items\nT1,tea,rice\nT2,rice\nT3,eggs,tea,rice\n",
]
PIECES = [*",;\t \n\"'{}%?\\-./:#@e09，（\0", "\n\n", "@data", "1e999", "nan", "9" * 30, "''", "^"]


def test_every_sample_loads():
    assert all(len(load(sample.path)) for sample in samples())


def test_a_bare_name_is_a_sample_unless_a_file_has_it(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert len(load("iris.arff")) == 150
    with pytest.raises(PukekoError, match="Cannot open"):
        load("./iris.arff")
    (tmp_path / "iris.arff").write_text("x\n1\n")
    assert len(load("iris.arff")) == 1


@pytest.mark.parametrize("name", [".", "a\0b", "x" * 5_000])
def test_what_is_no_file_is_refused(name):
    with pytest.raises(PukekoError, match="Cannot open"):
        load(name)


def test_small_files_import_nothing_heavy(tmp_path):
    code = (
        "import sys; from algorithms import load, save\n"
        "for name in 'a.csv', 'a.xlsx', 'a.arff': save(load('iris'), name); load(name)\n"
        "print({'pandas', 'numba', 'scipy'} & set(sys.modules))"
    )
    run = subprocess.run([sys.executable, "-c", code], cwd=tmp_path, capture_output=True, text=True)
    assert run.stdout.strip() == "set()", run.stderr


@pytest.mark.parametrize(
    ("limit", "content"),
    [
        ("MAX_BYTES", b"x\n" * 600),
        ("MAX_BYTES", gzip.compress(b"x\n" * 600)),
        ("MAX_BYTES", gzip.compress(b"x\n" * 600) + gzip.compress(b"")),
        ("MAX_COLUMNS", b"x," * 1_001),
        ("MAX_CELLS", b"a,b\n" + b"1,2\n" * 600),
        ("MAX_CELLS", b"@relation r\n@attribute x string\n@data\n" + b"{}\n" * 1_001),
        (
            "MAX_LABELS",
            b"@relation r\n@attribute x {%b}" % b",".join(b"%d" % n for n in range(1_001)),
        ),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_limits(tmp_path, monkeypatch, limit, content):
    monkeypatch.setattr(limits, limit, 1_000)
    (tmp_path / "big").write_bytes(content)
    with pytest.raises(PukekoError, match="limit of"):
        load(tmp_path / "big")


def test_limits_of_a_workbook(tmp_path, monkeypatch):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write("A1", "near")
        sheet.write("XFD1048576", "far")
    with pytest.raises(PukekoError, match="too large"):
        load(tmp_path / "a.xlsx")
    monkeypatch.setattr(limits, "MAX_WORKBOOK_BYTES", 1_000)
    with pytest.raises(PukekoError, match="limit of"):
        load(tmp_path / "a.xlsx")


def damaged(text, seed):
    dice = random.Random(seed)
    for _ in range(dice.randint(1, 4)):
        at = dice.randrange(len(text) + 1)
        text = text[:at] + dice.choice(["", *PIECES]) + text[at + dice.choice([0, 0, 1, 5]) :]
    return text


def outcome(text):
    try:
        data = read_pasted(text).data
    except PukekoError:
        return None
    return cells_of(data), data.weights.tolist()


@pytest.mark.parametrize("text", SEEDS, ids=range(len(SEEDS)))
def test_damaged_text_gives_a_table_or_a_message_and_the_same_in_blocks(text, in_small_blocks):
    texts = [damaged(text, seed) for seed in range(150)]
    careful = list(map(outcome, texts))
    in_small_blocks(4_000_000)
    assert any(careful)
    for each, expected in zip(texts, careful, strict=True):
        assert outcome(each) == expected, each


@pytest.mark.parametrize("suffix", [".xlsx", ".arff.gz", ".csv"])
def test_damaged_bytes_give_a_table_or_a_message(tmp_path, suffix):
    path, dice, read_count = tmp_path / f"a{suffix}", random.Random(1), 0
    save(load_sample("weather.numeric"), path)
    whole = path.read_bytes()
    for _ in range(60):
        content = bytearray(whole)
        content[dice.randrange(len(whole))] = dice.randrange(256)
        path.write_bytes(content)
        with suppress(PukekoError):
            read_count += len(read(path).data) > 0
    assert read_count
