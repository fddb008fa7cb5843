from dataclasses import dataclass
from typing import Annotated

from algorithms.schemes import catalogue
from algorithms.schemes.main_options import main_settings
from algorithms.schemes.options import Option


def names(scheme):
    return [setting.option.name for setting in main_settings(scheme)]


def test_the_options_that_handouts_change_are_main():
    wanted = {
        "J48": {"confidenceFactor", "minNumObj", "unpruned"},
        "IBk": {"KNN"},
        "SimpleKMeans": {"numClusters", "seed", "distanceFunction"},
        "HierarchicalClusterer": {"numClusters", "linkType"},
        "Cobweb": {"acuity", "cutoff"},
        "Apriori": {"lowerBoundMinSupport", "minMetric", "metricType", "numRules"},
    }
    for name, options in wanted.items():
        assert options <= set(names(catalogue.find(name)[0].load()))


def test_a_scheme_that_declares_none_gets_its_first_two_numbers():
    @dataclass(frozen=True)
    class Plain:
        seed: Annotated[int, Option("-S", "seed", "")] = 1
        verbose: Annotated[bool, Option("-V", "verbose", "")] = False
        depth: Annotated[int, Option("-D", "depth", "")] = 1
        rate: Annotated[float, Option("-R", "rate", "")] = 0.1
        decay: Annotated[float, Option("-Y", "decay", "")] = 0.1

    assert names(Plain) == ["depth", "rate"]
