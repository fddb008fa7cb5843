"""Learning, saving, and labelling rows that have no label."""

from PySide6.QtWidgets import QDialog, QMessageBox

from algorithms import load, load_sample, parse_scheme, save
from tests.window.student import shown
from workbench.cli.main import main
from workbench.widgets.opening import ReadingPreview
from workbench.widgets.results.pages import PredictPage

NEW_FLOWERS = "petalwidth,petallength,sepalwidth,sepallength\n0.2,1.4,3.5,5.1\n2.3,6,3.3,6.5\n"


def test_a_saved_model_labels_a_raw_file_after_a_restart(launch, tmp_path):
    student = launch()
    student.open("iris")
    student.apply("Discretize")
    tab = student.go("Classify")
    student.start()
    student.will_choose(tmp_path / "花.pukeko-model")
    student.menu(tab.menu, "Save model…")
    student.settle()
    student.window.close()
    student.press("Don’t save", shown(QMessageBox))

    student = launch()
    student.open(tmp_path / "花.pukeko-model")
    assert "J48 pruned tree" in student.output
    (tmp_path / "new.csv").write_text(NEW_FLOWERS)
    student.press("Predict")
    student.will_choose(tmp_path / "new.csv")
    student.press("Label a file…")
    student.settle()
    student.will_choose(tmp_path / "labelled.csv")
    student.press("Save with the predictions…", shown(QDialog))
    student.settle()
    labelled = load(tmp_path / "labelled.csv")
    answers = labelled.index_of("predicted class")
    names = map(labelled.attributes[answers].text, labelled.columns[answers])
    assert list(names) == ["Iris-setosa", "Iris-virginica"]

    save(load_sample("iris"), test := tmp_path / "test.csv")
    test.write_text(test.read_text("utf-8-sig").replace("5.1,", "torn,", 1))
    student.will_choose(test)
    student.press("Set…")
    student.press("Open", shown(ReadingPreview))  # it asks about the cell that is no number
    student.settle()
    student.menu(student.tab.menu, "Re-evaluate model on current test set")
    student.settle()
    assert "Total Number of Instances 150" in " ".join(student.output.split())


def test_a_test_set_that_may_be_filtered_already_is_asked_about(student, tmp_path):
    save(parse_scheme("Normalize").apply(load_sample("iris")), tmp_path / "scaled.arff")
    student.open("iris")
    student.apply("Normalize")
    tab = student.go("Classify")
    student.will_choose(tmp_path / "scaled.arff")
    student.press("Set…")
    student.settle()
    # Scaled twice, nearly every flower looks like a setosa.
    for answer, low, high in (("Yes, use it as it is", 147, 147), ("No, filter it now", 50, 60)):
        student.click(tab.start)
        student.press(answer, shown(QMessageBox))
        student.settle()
        assert low <= student.session.workspace.runs[-1].result.evaluation.correct <= high


def test_a_filter_that_copies_rows_gets_a_fair_headline_with_wekas_beside_it(student):
    student.open("weather.nominal")
    student.apply("weka.filters.unsupervised.instance.Resample -Z 1000")
    tab = student.go("Classify")
    text = student.start("IBk")
    assert text.index("Fair score") < text.index("As Weka scores it")
    assert "Weka’s way: 100% correct" in tab.results.item(0).toolTip()
    assert student.session.workspace.runs[0].result.evaluation.accuracy < 0.8


def test_a_result_that_did_not_converge_says_so_in_the_list_and_the_text(student):
    student.open("iris")
    student.go("Classify")

    text = student.start("Logistic -M 2")

    assert text.rstrip().endswith("Logistic did not converge. Raise maxIts (-M) or the ridge (-R).")
    assert str(student.session.workspace.runs[-1].result.headline).endswith("(not converged)")


def test_a_loaded_model_with_no_picture_opens_on_predict(student, tmp_path):
    path = tmp_path / "bayes.pukeko-model"
    assert main(["run", "NaiveBayes", "-t", "iris.arff", "-d", str(path)]) == 0
    student.open(path)
    page = student.tab.pane.pages.current
    assert isinstance(page, PredictPage) and page.isVisible()
