"""Filters: fitted once, then applied to any rows."""

from algorithms.core.messages import N_
from algorithms.schemes.catalogue import Entry, Preset

_ATTRIBUTE = "weka.filters.unsupervised.attribute"
_INSTANCE = "weka.filters.unsupervised.instance"
_OWN_ATTRIBUTE = "pukeko.filters.unsupervised.attribute"
_OWN_INSTANCE = "pukeko.filters.unsupervised.instance"
_BY_CLASS_ATTRIBUTE = "weka.filters.supervised.attribute"
_BY_CLASS_INSTANCE = "weka.filters.supervised.instance"

_TEXTBOOK_PCA = Preset(
    "TextbookPCA",
    "-R 0.85 -A 0",
    N_("Principal components of z-scores, keeping 85% of the variance."),
)
_FIND_REDUNDANT = Preset(
    "FindRedundant",
    "-report-only",
    N_("Report redundant attributes, by correlation and chi-squared."),
)
_TF_IDF = Preset("TFIDF", "-C -I -L", N_("Turn texts into TF-IDF weights of lower-case words."))


def _entry(package: str, target: str, name: str = "", *presets: Preset) -> Entry:
    """The scheme's name is its class's, unless Weka's differs."""
    name = name or target.partition(":")[2]
    return Entry("filter", f"{package}.{name}", f"{__name__}.{target}", presets)


# Where two share a short name, the earlier is found: so the unsupervised come first.
SCHEMES = [
    _entry(_ATTRIBUTE, "attributes.selecting:Remove"),
    _entry(_ATTRIBUTE, "attributes.selecting:RemoveUseless"),
    _entry(_ATTRIBUTE, "attributes.selecting:Reorder"),
    _entry(_OWN_ATTRIBUTE, "attributes.roles:MakeIdentifier"),
    _entry(_OWN_ATTRIBUTE, "attributes.roles:MakeInput"),
    _entry(_ATTRIBUTE, "attributes.binary:NominalToBinary"),
    _entry(_ATTRIBUTE, "attributes.converting:NumericToNominal"),
    _entry(_ATTRIBUTE, "attributes.converting:NumericToBinary"),
    _entry(_ATTRIBUTE, "attributes.converting:StringToNominal"),
    _entry(_ATTRIBUTE, "attributes.converting:NominalToString"),
    _entry(_ATTRIBUTE, "attributes.labels:RenameNominalValues"),
    _entry(_ATTRIBUTE, "attributes.labels:MergeManyValues"),
    _entry(_ATTRIBUTE, "attributes.labels:SortLabels"),
    _entry(_ATTRIBUTE, "binning.unsupervised:Discretize"),
    _entry(_OWN_ATTRIBUTE, "binning.typed:DiscretizeByCuts"),
    _entry(_OWN_ATTRIBUTE, "binning.clustered:DiscretizeByKMeans"),
    _entry(_ATTRIBUTE, "cleaning.filling:ReplaceMissingValues"),
    _entry(_ATTRIBUTE, "cleaning.filling:ReplaceMissingWithUserConstant"),
    _entry(_OWN_ATTRIBUTE, "cleaning.filling:ReplaceMissingWithMedian"),
    _entry(_OWN_ATTRIBUTE, "cleaning.regression:ReplaceMissingByRegression"),
    _entry(_OWN_ATTRIBUTE, "cleaning.neighbours:ReplaceMissingByNeighbours"),
    _entry(_OWN_ATTRIBUTE, "cleaning.smoothing:SmoothByBins"),
    _entry(_OWN_ATTRIBUTE, "cleaning.regression:SmoothByRegression"),
    _entry(_OWN_ATTRIBUTE, "cleaning.clusters:SmoothByClusters"),
    _entry(_ATTRIBUTE, "transforming.scaling:Normalize"),
    _entry(_ATTRIBUTE, "transforming.scaling:Standardize"),
    _entry(_ATTRIBUTE, "transforming.scaling:Center"),
    _entry(_OWN_ATTRIBUTE, "transforming.scaling:DecimalScaling"),
    _entry(_OWN_ATTRIBUTE, "transforming.derived:Logarithm"),
    _entry(_ATTRIBUTE, "transforming.derived:AddExpression"),
    _entry(_ATTRIBUTE, "transforming.derived:MathExpression"),
    _entry(_ATTRIBUTE, "transforming.derived:NumericTransform"),
    _entry(_ATTRIBUTE, "transforming.derived:AddID"),
    _entry(_OWN_ATTRIBUTE, "transforming.hierarchy:Generalize"),
    _entry(_ATTRIBUTE, "reduction.components:PrincipalComponents", "", _TEXTBOOK_PCA),
    _entry(_OWN_ATTRIBUTE, "reduction.redundancy:RemoveCorrelated", "", _FIND_REDUNDANT),
    _entry(_OWN_ATTRIBUTE, "integration.joining:Join"),
    _entry(_ATTRIBUTE, "text.vectors:StringToWordVector", "", _TF_IDF),
    _entry(_INSTANCE, "rows.sampling:Randomize"),
    _entry(_INSTANCE, "rows.sampling:RemovePercentage"),
    _entry(_INSTANCE, "rows.sampling:Resample"),
    _entry(_INSTANCE, "rows.conditions:RemoveWithValues"),
    _entry(_INSTANCE, "rows.conditions:SubsetByExpression"),
    _entry(_OWN_INSTANCE, "rows.conditions:RemoveIncompleteRows"),
    _entry(_INSTANCE, "integration.duplicates:RemoveDuplicates"),
    _entry(_OWN_INSTANCE, "integration.duplicates:FindDuplicates"),
    _entry(_OWN_INSTANCE, "integration.appending:Append"),
    _entry(_OWN_INSTANCE, "transforming.aggregation:Aggregate"),
    _entry(_OWN_INSTANCE, "transforming.baskets:MakeBaskets"),
    _entry(_OWN_INSTANCE, "rows.weights:RemoveWeights"),
    _entry(_BY_CLASS_ATTRIBUTE, "binning.supervised:SupervisedDiscretize", "Discretize"),
    _entry(_BY_CLASS_ATTRIBUTE, "attributes.binary:SupervisedNominalToBinary", "NominalToBinary"),
    _entry(_BY_CLASS_INSTANCE, "rows.sampling:SupervisedResample", "Resample"),
    _entry(_BY_CLASS_INSTANCE, "rows.smote:SMOTE"),
    _entry("weka.filters", "chain:MultiFilter"),
    _entry("weka.filters", "chain:AllFilter"),
    _entry(_ATTRIBUTE, "edits:AddAttribute", "Add"),
    _entry(_ATTRIBUTE, "edits:RenameAttribute"),
    _entry(_OWN_ATTRIBUTE, "edits:ChangeType"),
    _entry(_INSTANCE, "edits:DeleteRows", "RemoveRange"),
    _entry(_OWN_INSTANCE, "edits:AddRows"),
    _entry(_OWN_INSTANCE, "edits:SetCells"),
    _entry(_OWN_INSTANCE, "edits:SortRows"),
]
