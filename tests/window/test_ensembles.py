"""Boosting, tuning and a network, by clicking. The figures are Weka's."""

from workbench.widgets.views.figure import PlotWidget
from workbench.widgets.views.tree import TreeWidget


def test_student_boosts_stumps_tunes_a_tree_and_sees_a_network(student):
    student.open("iris")
    student.go("Classify")
    student.choose("adaboost")
    assert "Correctly Classified Instances 143 95.3333 %" in " ".join(student.start().split())
    student.press("Members")
    student.settle()
    assert student.page.findChild(TreeWidget).isVisible()

    text = student.start('CVParameterSelection -P "C 0.1 0.5 5" -P "M 1 10 4" -W J48')
    assert "Classifier Options: -C 0.2 -M 4" in text
    student.press("Run J48 -C 0.2 -M 4")
    student.settle()
    assert "Scheme:       weka.classifiers.trees.J48 -C 0.2 -M 4" in student.output

    student.open("iris.2D")
    student.go("Classify")
    assert "Threshold    0.29632560934" in student.start("MultilayerPerceptron -H 2")
    student.press("Loss curve")
    student.settle()
    assert isinstance(student.page, PlotWidget) and student.page.isVisible()


def test_student_finds_the_arcs_of_a_bayesian_network(student):
    student.open("weather.numeric")
    student.go("Classify")
    assert "outlook(3): play windy" in student.start("BayesNet -Q TAN")
    student.press("Network")
    student.settle()
    assert isinstance(student.page, PlotWidget) and student.page.isVisible()
