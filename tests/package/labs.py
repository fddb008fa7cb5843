"""The core labs in the installed window, in Chinese. The figures are Weka's.

It leaves a picture of each tab, a lab report and a workspace in the folder that it is given.
"""

import sys
import time
from pathlib import Path
from types import SimpleNamespace
from zipfile import ZipFile

sys.path.append(str(Path(__file__).absolute().parents[2]))  # last, so that only `tests` is found


def main(output):
    from PySide6.QtWidgets import QApplication

    from tests.window.student import Student
    from workbench.window.application import Workbench
    from workbench.workspace.preferences import set_preference

    assert Path(sys.modules["workbench"].__file__).is_relative_to(sys.prefix)
    application = QApplication(["Pukeko"])
    assert application.platformName() == "windows"
    set_preference("language", "zh_CN")
    student = Student(Workbench(), SimpleNamespace(setattr=setattr))
    try:
        for number, name in enumerate(labs(student, output)):
            photograph(student, output / f"{number:02} {name}.png")
        assert "Traceback" not in "\n".join(student.session.log_lines), student.session.log_lines
        check_fonts()
    except BaseException:
        student.window.grab().save(str(output / "failure.png"))
        raise
    finally:
        student.bench.close()


def labs(student, output):
    def run(sample, tab, line):
        student.open(sample)
        student.go(tab)
        return " ".join(student.start(line).split())

    yield "start"
    student.open("iris")
    yield "Preprocess"
    assert "Correctly Classified Instances 144 96 %" in run("iris", "Classify", "J48")
    yield "Classify"
    assert "Correctly Classified Instances 754 " in run("credit-g", "Classify", "NaiveBayes")
    yield "Bayes"
    assert run("baskets-nine", "Associate", "Apriori -M 0.2 -C 0.7").count("==>") == 6
    yield "Associate"
    assert "Log likelihood: -2.03504" in run("iris", "Cluster", "EM")
    yield "Cluster"
    assert "petallength" in run("iris", "Select attributes", None)
    yield "Select attributes"
    for tab in ("Visualize", "Experiment"):
        student.go(tab)
        yield tab
    yield from hand_in(student, output)
    student.menu(None, "About Pukeko")
    yield "About"


def hand_in(student, output):
    from PySide6.QtWidgets import QDialog, QPushButton

    from tests.window.student import shown, until

    student.will_choose(workspace := output / "实验.pukeko")
    student.menu(None, "Save workspace")
    until(workspace.exists)
    student.menu(None, "Lab report…")
    dialog = shown(QDialog)
    pdf, word = output / "实验报告.pdf", output / "实验报告.docx"
    for kind, file in (("PDF", pdf), ("Word", word)):
        button = next(b for b in dialog.findChildren(QPushButton) if kind in b.text())
        until(button.isEnabled, 600)
        student.will_choose(file)
        student.click(button)
        until(file.exists, 600)
    assert all(part in pdf.read_bytes() for part in (b"%PDF", b"/FontFile", b"/Subtype /Image"))
    with ZipFile(word) as parts:
        assert "petalwidth" in parts.read("word/document.xml").decode()
    yield "report"
    dialog.close()


def photograph(student, path):
    from PySide6.QtWidgets import QApplication, QDialog

    from tests.window.student import until
    from workbench.widgets.views.background import RENDER_POOL

    student.settle()
    for _round in range(2):  # Pictures are asked for after a pause, and painted in the background.
        asked = time.monotonic() + 1
        until(lambda asked=asked: time.monotonic() > asked)
        until(RENDER_POOL.submit(int).done, 300)
    dialogs = (
        w for w in QApplication.topLevelWidgets() if isinstance(w, QDialog) and w.isVisible()
    )
    next(dialogs, student.window).grab().save(str(path))


def check_fonts():
    """The pictures have a Chinese font, though matplotlib has opened hardly any of the system's."""
    import matplotlib as mpl
    from matplotlib.font_manager import fontManager

    from workbench.drawing.fonts import CHINESE_FAMILIES

    assert set(mpl.rcParams["font.family"]) & set(CHINESE_FAMILIES)
    files = {Path(font.fname) for font in fontManager.ttflist}
    assert sum(not file.is_relative_to(sys.prefix) for file in files) < 10


if __name__ == "__main__":
    main(Path(sys.argv[1]))
