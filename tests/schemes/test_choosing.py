import re

import pytest

from algorithms import PukekoError, parse_scheme
from algorithms.schemes import absent, catalogue, choosing
from algorithms.schemes.name_search import matching

CLUSTER_TAB = ("clusterer", "outlier", "distance")
USUAL_NAMES = {
    "filter": {
        "Discretize": "离散化|分箱|discretise|Discretization|"
        "filters > unsupervised > attribute > Discretize",
        "SupervisedDiscretize": "supervised.attribute.Discretize|supervised/attribute/Discretize",
        "Normalize": "归一化|规范化|min-max|normalise",
        "Standardize": "标准化|Z-score",
        "SplitAnswers": "多选",
        "RemoveOutliers": "异常点|孤立点",
        "PrincipalComponents": "PCA|主成分分析法",
        "ReplaceMissingValues": "缺失值|missing",
    },
    "classifier": {
        "J48": "决策树|decision trees|trees → J48|J84",
        "IBk": "KNN|k近邻|最近邻|K-最近邻算法|ＫＮＮ|k-nearest neighbors|k-NN classifier",
        "RandomForest": "随机森林|random forest",
        "NaiveBayes": "贝叶斯|Naïve Bayes|朴素贝叶斯分类器",
        "SMO": "SVM|支持向量机",
    },
    CLUSTER_TAB: {
        "SimpleKMeans": "K均值|k-means|kmeans|K-均值聚类|k-means clustering|KMeans算法",
        "HierarchicalClusterer": "分层聚类|层次聚类|hierarchical clustering",
        "ZScore": "异常点|孤立点",
        "JaccardDistance": "杰卡德|jaccard",
        "MinkowskiDistance": "闵可夫斯基",
    },
    "associator": {"Apriori": "关联规则|Apriori算法", "FPGrowth": "FP-Growth|FP树"},
    "evaluator": {"InfoGainAttributeEval": "信息增益|InfoGain", "PrincipalComponents": "PCA"},
}
CASES = [
    (family, query, name)
    for family, schemes in USUAL_NAMES.items()
    for name, queries in schemes.items()
    for query in queries.split("|")
]


@pytest.mark.parametrize(("family", "query", "name"), CASES)
def test_a_usual_name_finds_its_scheme_first_in_choose_and_on_the_command_line(family, query, name):
    assert choosing.search(family, query).schemes[0].name == name
    try:
        assert catalogue.find(query, family) == catalogue.find(name, family)
    except PukekoError as error:
        assert f"Did you mean {name}?" in str(error)


def test_every_scheme_that_runs_has_a_chinese_name_and_each_name_finds_it():
    families = ("filter", "classifier", CLUSTER_TAB, "associator", "evaluator", "search")
    for family in families:
        listed = catalogue.named(family)
        for scheme in listed:
            assert scheme.chinese, f"{scheme.name} needs a line in names.py"
            for query in (scheme.name, scheme.chinese):
                assert matching(query, listed)[0] == scheme


def test_a_list_by_task_starts_with_the_common_schemes_and_keeps_rare_ones_back():
    sections = choosing.by_task("classifier")
    assert [each.name for each in sections["Most used"][:3]] == ["J48", "NaiveBayes", "IBk"]
    shown = {each.name for schemes in choosing.by_task("filter").values() for each in schemes}
    assert "Discretize" in shown and "AllFilter" not in shown
    assert "AllFilter" in {each.name for each in choosing.by_path("filter")["filters"]}


def test_a_scheme_of_another_tab_is_pointed_to():
    assert (
        str(choosing.search("classifier", "归一化").note) == "Normalize is on the Preprocess tab."
    )


def test_a_distance_is_offered_inside_the_scheme_that_takes_it():
    line = choosing.search("classifier", "曼哈顿").schemes[0].name
    assert parse_scheme(line) == parse_scheme("IBk -distance ManhattanDistance")


@pytest.mark.parametrize(
    ("name", "said"),
    [
        ("weka.classifiers.functions.LibSVM", "no LibSVM. The nearest is SMO"),
        ("KnowledgeFlow", "no KnowledgeFlow. .* Experiment tab"),
        ("weka.classifiers.bayes.net.search.local.GeneticSearch", "nearest is HillClimber"),
        ("weka.attributeSelection.GeneticSearch", "nearest is BestFirst"),
        ("weka.datagenerators.classifiers.classification.LED24", "Open a sample"),
    ],
)
def test_what_is_absent_is_said_to_be_with_the_nearest_thing(name, said):
    assert re.search(said, str(choosing.search("classifier", name).note))
    with pytest.raises(PukekoError, match=said):
        parse_scheme(name)


def test_nothing_is_both_absent_and_there_and_every_nearest_scheme_is_there():
    present = {each.name.lower() for each in catalogue.named()}
    assert {name.lower() for name in absent.SCHEMES} <= present
    assert not present & {name.lower() for line in absent.SCHEMES.values() for name in line.split()}
