"""The few options of a scheme that stand beside Start, taken from those declared `common`."""

from algorithms.core.messages import N_
from algorithms.core.stored import Choice
from algorithms.schemes.options import Role, Setting, settings_of

MAX_MAIN_OPTIONS = 4

# Shown before Weka's name in languages other than English. An option need not have one.
PLAIN_NAMES = {
    "KNN": N_("Neighbours"),
    "KValue": N_("Attributes tried"),
    "acuity": N_("Acuity"),
    "attribute": N_("Attribute"),
    "attributeSelectionMethod": N_("Attribute selection"),
    "bins": N_("Bins"),
    "c": N_("Penalty"),
    "classifier": N_("Base classifier"),
    "clusterer": N_("Clusterer"),
    "combinationRule": N_("Combination"),
    "confidenceFactor": N_("Confidence factor"),
    "crossValidate": N_("Choose k"),
    "cutoff": N_("Cutoff"),
    "degree": N_("Degree"),
    "direction": N_("Direction"),
    "distanceFunction": N_("Distance"),
    "dontNormalize": N_("Unscaled"),
    "epsilon": N_("Radius"),
    "evaluator": N_("Evaluator"),
    "filter": N_("Filter"),
    "hiddenLayers": N_("Hidden layers"),
    "initializationMethod": N_("First centres"),
    "kernel": N_("Kernel"),
    "learningRate": N_("Learning rate"),
    "linkType": N_("Linkage"),
    "loss": N_("Loss"),
    "lowerBoundMinSupport": N_("Minimum support"),
    "maxDepth": N_("Greatest depth"),
    "maximumNumberOfClusters": N_("Most clusters"),
    "metaClassifier": N_("Meta-classifier"),
    "method": N_("Method"),
    "metricType": N_("Rule measure"),
    "minBucketSize": N_("Smallest bucket"),
    "minConfidence": N_("Minimum confidence"),
    "minGain": N_("Least gain"),
    "minMetric": N_("Least measure"),
    "minNo": N_("Fewest rows in a rule"),
    "minNum": N_("Smallest leaf"),
    "minNumInstances": N_("Smallest leaf"),
    "minNumObj": N_("Smallest leaf"),
    "minPoints": N_("Fewest points"),
    "minRowsToSplit": N_("Fewest rows to split"),
    "minSupport": N_("Minimum support"),
    "momentum": N_("Momentum"),
    "noPruning": N_("Unpruned"),
    "numClusters": N_("Clusters"),
    "numIterations": N_("Iterations"),
    "numNeighbours": N_("Neighbours"),
    "numOutliers": N_("Outliers"),
    "numRules": N_("Rules"),
    "numRulesToFind": N_("Rules"),
    "numToSelect": N_("Attributes kept"),
    "numTrees": N_("Number of trees"),
    "optimizations": N_("Optimisations"),
    "order": N_("Degree"),
    "outlierFactor": N_("Fence factor"),
    "outputAdditionalStats": N_("Tests"),
    "ridge": N_("Ridge"),
    "search": N_("Search"),
    "seed": N_("Seed"),
    "smoothing": N_("Smoothing"),
    "threshold": N_("Threshold"),
    "trainingTime": N_("Epochs"),
    "unpruned": N_("Unpruned"),
    "usePrune": N_("Prune"),
    "usePruning": N_("Prune"),
    "varianceCovered": N_("Variance covered"),
    "weightByInverseDistance": N_("Weighted"),
}


def main_settings(scheme: type) -> list[Setting]:
    """Those that one small control can hold: numbers first, and switches last.

    A scheme that declares none gets its first two numbers or choices.
    """
    small = [
        setting
        for setting in settings_of(scheme)
        if not setting.repeated and setting.option.role not in (Role.FILE, Role.LINES)
    ]
    if common := [setting for setting in small if setting.option.common]:
        return sorted(common, key=_rank)[:MAX_MAIN_OPTIONS]
    return [each for each in small if _rank(each) < 2 and each.option.name != "seed"][:2]


def _rank(setting: Setting) -> int:
    if setting.kind in (int, float):
        return 0
    return 1 if issubclass(setting.kind, Choice) else 3 if setting.kind is bool else 2
