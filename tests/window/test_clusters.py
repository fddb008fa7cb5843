from tests.window.student import until


def test_student_chooses_k_describes_the_clusters_and_keeps_them(student):
    student.open("iris")
    student.go("Cluster")
    student.press("Leave the class out")
    assert "6.998114004826762" in student.start("SimpleKMeans -N 3")  # Weka's error

    student.press("Choose k")
    until(lambda: "best with 2 clusters" in student.output)
    student.press("Describe by rules")
    until(lambda: "petalwidth > 0.6: cluster0 (100.0)" in student.output)
    student.press("Add the cluster as a column")

    until(lambda: student.session.data.names[-1] == "cluster")
    assert student.session.data.codes(5).tolist() == [1] * 50 + [0] * 100


def test_student_compares_three_schemes_on_the_rings(student):
    student.open("rings")
    student.go("Cluster")
    student.press("Leave the class out")
    student.start("SimpleKMeans")

    student.press("Compare schemes")

    until(lambda: "DBSCAN -E" in student.output)
    assert student.page.title == "Side by side" and student.page.isVisible()
