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
    "alpha": N_("Added count"),
    "associator": N_("Rule finder"),
    "asymmetricIndices": N_("Asymmetric attributes"),
    "attribute": N_("Attribute"),
    "attributeSelectionMethod": N_("Attribute selection"),
    "bins": N_("Bins"),
    "buildRegressionTree": N_("Regression tree"),
    "c": N_("Penalty"),
    "classifier": N_("Base classifier"),
    "clusterer": N_("Clusterer"),
    "combinationRule": N_("Combination"),
    "confidenceFactor": N_("Confidence factor"),
    "costMatrix": N_("Cost matrix"),
    "crossValidate": N_("Choose k"),
    "cut": N_("Cutoff"),
    "cutoff": N_("Cutoff"),
    "degree": N_("Degree"),
    "designatedClass": N_("The positive class"),
    "direction": N_("Direction"),
    "displayRules": N_("Print the table"),
    "distanceFunction": N_("Distance"),
    "dontNormalize": N_("Unscaled"),
    "epochs": N_("Epochs"),
    "epsilon": N_("Radius"),
    "epsilonParameter": N_("Width of the tube"),
    "evaluationMeasure": N_("Evaluation measure"),
    "evaluationMetric": N_("Evaluation measure"),
    "evaluator": N_("Evaluator"),
    "exponent": N_("Degree"),
    "filter": N_("Filter"),
    "folds": N_("Folds"),
    "globalBlend": N_("Blend"),
    "gracePeriod": N_("Rows between tries"),
    "hiddenLayers": N_("Hidden layers"),
    "initAsNaiveBayes": N_("Start from naive Bayes"),
    "initializationMethod": N_("First centres"),
    "kernel": N_("Kernel"),
    "leafPredictionStrategy": N_("Prediction at a leaf"),
    "learner": N_("The learner"),
    "learningRate": N_("Learning rate"),
    "leaveOneAttributeOut": N_("Leave each out"),
    "levelSupports": N_("Support by level"),
    "linkType": N_("Linkage"),
    "locallyPredictive": N_("Locally predictive"),
    "loss": N_("Loss"),
    "lossFunction": N_("Loss"),
    "lowerBoundMinSupport": N_("Minimum support"),
    "manualThresholdValue": N_("Threshold"),
    "maxDepth": N_("Greatest depth"),
    "maxNrOfParents": N_("Most parents"),
    "maxNumClusters": N_("Most clusters"),
    "maximumNumberOfClusters": N_("Most clusters"),
    "measure": N_("Evaluation measure"),
    "metaClassifier": N_("Meta-classifier"),
    "method": N_("Method"),
    "metricType": N_("Rule measure"),
    "minBucketSize": N_("Smallest bucket"),
    "minConfidence": N_("Minimum confidence"),
    "minGain": N_("Least gain"),
    "minMetric": N_("Least measure"),
    "minNo": N_("Fewest rows in a rule"),
    "minNum": N_("Smallest leaf"),
    "minNumClusters": N_("Fewest clusters"),
    "minNumInstances": N_("Smallest leaf"),
    "minNumObj": N_("Smallest leaf"),
    "minPoints": N_("Fewest points"),
    "minRowsToSplit": N_("Fewest rows to split"),
    "minSupport": N_("Minimum support"),
    "minimizeExpectedCost": N_("Least expected cost"),
    "minimumBucketSize": N_("Smallest bucket"),
    "momentum": N_("Momentum"),
    "noPruning": N_("Unpruned"),
    "noise": N_("Noise"),
    "numBoostingIterations": N_("Iterations"),
    "numClusters": N_("Clusters"),
    "numFolds": N_("Folds"),
    "numIterations": N_("Iterations"),
    "numNeighbours": N_("Neighbours"),
    "numOutliers": N_("Outliers"),
    "numRules": N_("Number of rules"),
    "numRulesToFind": N_("Number of rules"),
    "numToSelect": N_("Attributes kept"),
    "numTrees": N_("Number of trees"),
    "optimizations": N_("Optimisations"),
    "order": N_("Degree"),
    "ordinalIndices": N_("Ordinal attributes"),
    "outlierFactor": N_("Fence factor"),
    "outputAdditionalStats": N_("Tests"),
    "ridge": N_("Ridge"),
    "ruleForm": N_("Form of the rules"),
    "scoreType": N_("Network score"),
    "search": N_("Search"),
    "searchAlgorithm": N_("Search"),
    "searchBackwards": N_("Backward"),
    "searchTermination": N_("Steps without gain"),
    "seed": N_("Seed"),
    "shape": N_("Curve"),
    "shrinkage": N_("Shrinkage"),
    "smoothing": N_("Smoothing"),
    "splitConfidence": N_("Chance of a wrong split"),
    "strategy": N_("Strategy"),
    "subSpaceSize": N_("Size of a subspace"),
    "threshold": N_("Threshold"),
    "trainingTime": N_("Epochs"),
    "unpruned": N_("Unpruned"),
    "useIBk": N_("Nearest neighbours"),
    "usePercentageSplit": N_("Split the rows"),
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
