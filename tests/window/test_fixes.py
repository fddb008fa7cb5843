"""Getting out of a refusal or an empty result with one click."""

from algorithms.core.messages import Message
from tests.window.student import until


def test_one_click_takes_id3_past_numbers_and_gaps(any_student):
    student = any_student
    student.open("labor")
    student.go("Classify")
    student.command("Id3")

    steps = {"first": Message("Discretize them"), "second": Message("Replace missing values")}
    student.press("{first} → {second}", **steps)
    student.settle()

    assert [step.scheme.name for step in student.session.history] == [
        "Discretize",
        "ReplaceMissingValues",
    ]
    assert "Correctly Classified Instances" in student.start()


def test_orders_become_baskets_and_then_give_rules(student, tmp_path):
    bought = ["milk bread", "milk bread beer", "beer eggs", "milk eggs", "bread beer", "milk bread"]
    rows = [f"{order},{item}" for order, items in enumerate(bought) for item in items.split()]
    heading = "@relation orders\n@attribute order real\n@attribute item {milk,bread,beer,eggs}\n"
    (path := tmp_path / "orders.arff").write_text(heading + "@data\n" + "\n".join(rows))
    student.open(path)
    tab = student.go("Associate")

    student.press("Group {item} into baskets by {owner}", item="item", owner="order")
    student.settle()
    student.start("Apriori -M 0.5")
    student.go("Preprocess")
    student.go("Associate")
    student.settle()
    assert tab.notice.isVisible() and "confidence is the obstacle" in tab.notice.message.text()
    student.press("Lower {metric} to {value}", metric="confidence", value="0.75")

    until(lambda: "milk=t 4 ==> bread=t 3" in student.output)


def test_an_empty_selection_offers_the_ranking(student):
    student.open("weather.nominal")
    tab = student.go("Select attributes")
    student.command("InfoGainAttributeEval")
    student.command("Ranker -T 0.9", tab.search)
    student.start()

    student.press("Rank them all")

    until(lambda: "0.2467 1 outlook" in " ".join(student.output.split()))
