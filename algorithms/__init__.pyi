# Every public name. Editors and type checkers read this file, and so does __init__.py.

from algorithms.associators.apriori import Apriori as Apriori
from algorithms.associators.fp_growth.scheme import FPGrowth as FPGrowth
from algorithms.associators.multidimensional import MultidimensionalRules as MultidimensionalRules
from algorithms.associators.multilevel import MultilevelRules as MultilevelRules
from algorithms.classifiers.base import Classifier as Classifier
from algorithms.classifiers.base import ClassifierModel as ClassifierModel
from algorithms.classifiers.bayes.bayes_net.bif import FromFile as FromFile
from algorithms.classifiers.bayes.bayes_net.scheme import BayesNet as BayesNet
from algorithms.classifiers.bayes.bayes_net.scheme import SimpleEstimator as SimpleEstimator
from algorithms.classifiers.bayes.bayes_net.searches import K2 as K2
from algorithms.classifiers.bayes.bayes_net.searches import TAN as TAN
from algorithms.classifiers.bayes.bayes_net.searches import HillClimber as HillClimber
from algorithms.classifiers.bayes.bayes_net.searches import (
    NaiveBayesStructure as NaiveBayesStructure,
)
from algorithms.classifiers.bayes.bayes_net.searches import (
    RepeatedHillClimber as RepeatedHillClimber,
)
from algorithms.classifiers.bayes.bayes_net.searches import SimulatedAnnealing as SimulatedAnnealing
from algorithms.classifiers.bayes.bayes_net.searches import TabuSearch as TabuSearch
from algorithms.classifiers.bayes.naive_bayes.scheme import NaiveBayes as NaiveBayes
from algorithms.classifiers.bayes.naive_bayes_multinomial import (
    NaiveBayesMultinomial as NaiveBayesMultinomial,
)
from algorithms.classifiers.bayes.naive_bayes_multinomial_text import (
    NaiveBayesMultinomialText as NaiveBayesMultinomialText,
)
from algorithms.classifiers.bayes.updateable import (
    NaiveBayesMultinomialUpdateable as NaiveBayesMultinomialUpdateable,
)
from algorithms.classifiers.bayes.updateable import (
    NaiveBayesUpdateable as NaiveBayesUpdateable,
)
from algorithms.classifiers.evaluate import evaluate as evaluate
from algorithms.classifiers.functions.curve_regression import CurveRegression as CurveRegression
from algorithms.classifiers.functions.curve_regression import (
    SimpleLinearRegression as SimpleLinearRegression,
)
from algorithms.classifiers.functions.kernel_regression import (
    GaussianProcesses as GaussianProcesses,
)
from algorithms.classifiers.functions.kernel_regression import RegSMO as RegSMO
from algorithms.classifiers.functions.kernel_regression import RegSMOImproved as RegSMOImproved
from algorithms.classifiers.functions.kernel_regression import SMOreg as SMOreg
from algorithms.classifiers.functions.linear_regression import LinearRegression as LinearRegression
from algorithms.classifiers.functions.lmt import LMT as LMT
from algorithms.classifiers.functions.logistic import Logistic as Logistic
from algorithms.classifiers.functions.multilayer_perceptron import (
    MultilayerPerceptron as MultilayerPerceptron,
)
from algorithms.classifiers.functions.sgd import SGD as SGD
from algorithms.classifiers.functions.sgd_text import SGDText as SGDText
from algorithms.classifiers.functions.simple_logistic import SimpleLogistic as SimpleLogistic
from algorithms.classifiers.functions.smo import SMO as SMO
from algorithms.classifiers.functions.svm_kernels import (
    NormalizedPolyKernel as NormalizedPolyKernel,
)
from algorithms.classifiers.functions.svm_kernels import PolyKernel as PolyKernel
from algorithms.classifiers.functions.svm_kernels import Puk as Puk
from algorithms.classifiers.functions.svm_kernels import RBFKernel as RBFKernel
from algorithms.classifiers.functions.voted_perceptron import VotedPerceptron as VotedPerceptron
from algorithms.classifiers.hoeffding_tree.scheme import HoeffdingTree as HoeffdingTree
from algorithms.classifiers.lazy.ibk import IBk as IBk
from algorithms.classifiers.lazy.k_star import KStar as KStar
from algorithms.classifiers.lazy.lwl import LWL as LWL
from algorithms.classifiers.lazy.neighbour_search import BallTree as BallTree
from algorithms.classifiers.lazy.neighbour_search import CoverTree as CoverTree
from algorithms.classifiers.lazy.neighbour_search import KDTree as KDTree
from algorithms.classifiers.lazy.neighbour_search import LinearNNSearch as LinearNNSearch
from algorithms.classifiers.meta.ada_boost_m1 import AdaBoostM1 as AdaBoostM1
from algorithms.classifiers.meta.adapters import InputMappedClassifier as InputMappedClassifier
from algorithms.classifiers.meta.adapters import (
    WeightedInstancesHandlerWrapper as WeightedInstancesHandlerWrapper,
)
from algorithms.classifiers.meta.additive_regression import AdditiveRegression as AdditiveRegression
from algorithms.classifiers.meta.bagging import Bagging as Bagging
from algorithms.classifiers.meta.classification_via_regression import (
    ClassificationViaRegression as ClassificationViaRegression,
)
from algorithms.classifiers.meta.committees import RandomCommittee as RandomCommittee
from algorithms.classifiers.meta.committees import RandomSubSpace as RandomSubSpace
from algorithms.classifiers.meta.cost_sensitive_classifier import (
    CostSensitiveClassifier as CostSensitiveClassifier,
)
from algorithms.classifiers.meta.cv_parameter_selection import (
    CVParameterSelection as CVParameterSelection,
)
from algorithms.classifiers.meta.filtered_classifier import FilteredClassifier as FilteredClassifier
from algorithms.classifiers.meta.iterative_classifier_optimizer import (
    IterativeClassifierOptimizer as IterativeClassifierOptimizer,
)
from algorithms.classifiers.meta.logit_boost import LogitBoost as LogitBoost
from algorithms.classifiers.meta.multi_class_classifier import (
    MultiClassClassifier as MultiClassClassifier,
)
from algorithms.classifiers.meta.multi_class_classifier import (
    MultiClassClassifierUpdateable as MultiClassClassifierUpdateable,
)
from algorithms.classifiers.meta.multi_scheme import MultiScheme as MultiScheme
from algorithms.classifiers.meta.randomizable_filtered_classifier import (
    RandomizableFilteredClassifier as RandomizableFilteredClassifier,
)
from algorithms.classifiers.meta.regression_by_discretization import (
    RegressionByDiscretization as RegressionByDiscretization,
)
from algorithms.classifiers.meta.stacking import Stacking as Stacking
from algorithms.classifiers.meta.threshold_selector import ThresholdSelector as ThresholdSelector
from algorithms.classifiers.meta.vote import Vote as Vote
from algorithms.classifiers.rules.jrip.scheme import JRip as JRip
from algorithms.classifiers.rules.m5_rules import M5Rules as M5Rules
from algorithms.classifiers.rules.one_r import OneR as OneR
from algorithms.classifiers.rules.prism import Prism as Prism
from algorithms.classifiers.rules.zero_r import ZeroR as ZeroR
from algorithms.classifiers.trees.decision_stump import DecisionStump as DecisionStump
from algorithms.classifiers.trees.id3 import Id3 as Id3
from algorithms.classifiers.trees.j48 import J48 as J48
from algorithms.classifiers.trees.m5p import M5P as M5P
from algorithms.classifiers.trees.part import PART as PART
from algorithms.classifiers.trees.random_forest import RandomForest as RandomForest
from algorithms.classifiers.trees.random_tree import RandomTree as RandomTree
from algorithms.classifiers.trees.rep_tree import REPTree as REPTree
from algorithms.classifiers.trees.simple_cart import SimpleCart as SimpleCart
from algorithms.classifiers.trees.user_classifier import UserClassifier as UserClassifier
from algorithms.clusterers.base import NOISE as NOISE
from algorithms.clusterers.base import Clusterer as Clusterer
from algorithms.clusterers.base import ClusterModel as ClusterModel
from algorithms.clusterers.choose_k import ChooseK as ChooseK
from algorithms.clusterers.cobweb.scheme import Cobweb as Cobweb
from algorithms.clusterers.compare_clusterers import CompareClusterers as CompareClusterers
from algorithms.clusterers.dbscan import DBSCAN as DBSCAN
from algorithms.clusterers.em.scheme import EM as EM
from algorithms.clusterers.farthest_first import FarthestFirst as FarthestFirst
from algorithms.clusterers.hierarchical.scheme import DivisiveClusterer as DivisiveClusterer
from algorithms.clusterers.hierarchical.scheme import HierarchicalClusterer as HierarchicalClusterer
from algorithms.clusterers.kmeans.canopy import Canopy as Canopy
from algorithms.clusterers.kmeans.scheme import SimpleKMeans as SimpleKMeans
from algorithms.clusterers.make_density_based import (
    MakeDensityBasedClusterer as MakeDensityBasedClusterer,
)
from algorithms.clusterers.optics import OPTICS as OPTICS
from algorithms.clusterers.x_means import XMeans as XMeans
from algorithms.combined.add_cluster import AddCluster as AddCluster
from algorithms.combined.attribute_selected_classifier import (
    AttributeSelectedClassifier as AttributeSelectedClassifier,
)
from algorithms.combined.by_classifier import AddClassification as AddClassification
from algorithms.combined.by_classifier import RemoveMisclassified as RemoveMisclassified
from algorithms.combined.classifier_eval import ClassifierAttributeEval as ClassifierAttributeEval
from algorithms.combined.classifier_eval import ClassifierSubsetEval as ClassifierSubsetEval
from algorithms.combined.decision_table import DecisionTable as DecisionTable
from algorithms.combined.describe_clusters import DescribeClusters as DescribeClusters
from algorithms.combined.discretize_by_k_means import DiscretizeByKMeans as DiscretizeByKMeans
from algorithms.combined.filtered import FilteredAssociator as FilteredAssociator
from algorithms.combined.filtered import FilteredClusterer as FilteredClusterer
from algorithms.combined.kernel_filter import KernelFilter as KernelFilter
from algorithms.combined.memberships import (
    ClassConditionalProbabilities as ClassConditionalProbabilities,
)
from algorithms.combined.memberships import ClusterMembership as ClusterMembership
from algorithms.combined.memberships import PartitionMembership as PartitionMembership
from algorithms.combined.quantitative_rules import QuantitativeRules as QuantitativeRules
from algorithms.combined.random_subset import RandomSubset as RandomSubset
from algorithms.combined.smooth_by_clusters import SmoothByClusters as SmoothByClusters
from algorithms.combined.wrapper_subset_eval import OneRAttributeEval as OneRAttributeEval
from algorithms.combined.wrapper_subset_eval import WrapperSubsetEval as WrapperSubsetEval
from algorithms.core.arrays import Floats as Floats
from algorithms.core.arrays import Indices as Indices
from algorithms.core.convergence import ConvergenceWarning as ConvergenceWarning
from algorithms.core.files import permitted_path as permitted_path
from algorithms.core.messages import Message as Message
from algorithms.core.messages import PukekoError as PukekoError
from algorithms.core.stored import Choice as Choice
from algorithms.core.stored import Stored as Stored
from algorithms.data.attribute import Attribute as Attribute
from algorithms.data.attribute import Kind as Kind
from algorithms.data.dataset import Dataset as Dataset
from algorithms.data.frames import from_frame as from_frame
from algorithms.data.frames import to_frame as to_frame
from algorithms.data.loading import load as load
from algorithms.data.loading import read as read
from algorithms.data.reading import DateOrder as DateOrder
from algorithms.data.reading import Layout as Layout
from algorithms.data.reading import Quoting as Quoting
from algorithms.data.reading import ReadChoices as ReadChoices
from algorithms.data.reading import Reading as Reading
from algorithms.data.samples import load_sample as load_sample
from algorithms.data.saving import save as save
from algorithms.distances.matching import MixedDissimilarity as MixedDissimilarity
from algorithms.distances.matching import SimpleMatchingDistance as SimpleMatchingDistance
from algorithms.distances.minkowski import ChebyshevDistance as ChebyshevDistance
from algorithms.distances.minkowski import EuclideanDistance as EuclideanDistance
from algorithms.distances.minkowski import ManhattanDistance as ManhattanDistance
from algorithms.distances.minkowski import MinkowskiDistance as MinkowskiDistance
from algorithms.distances.overlap import CosineDistance as CosineDistance
from algorithms.distances.overlap import JaccardDistance as JaccardDistance
from algorithms.evaluation.cost_benefit import CostBenefit as CostBenefit
from algorithms.evaluation.modes import ClassesToClusters as ClassesToClusters
from algorithms.evaluation.modes import CrossValidation as CrossValidation
from algorithms.evaluation.modes import PercentageSplit as PercentageSplit
from algorithms.evaluation.modes import SuppliedSet as SuppliedSet
from algorithms.evaluation.modes import TrainingSet as TrainingSet
from algorithms.evaluation.scores import Evaluation as Evaluation
from algorithms.exercises.askable import askable_steps as askable_steps
from algorithms.exercises.class_marks import mark_class as mark_class
from algorithms.exercises.exercise import Ask as Ask
from algorithms.exercises.exercise import Exercise as Exercise
from algorithms.exercises.hand_in import HandIn as HandIn
from algorithms.exercises.marking import mark_answers as mark_answers
from algorithms.exercises.problem import Problem as Problem
from algorithms.exercises.roster import load_roster as load_roster
from algorithms.exercises.versions import Versions as Versions
from algorithms.experiments.analysis import Analysis as Analysis
from algorithms.experiments.outcome import Outcome as Outcome
from algorithms.experiments.outcome import run_experiment as run_experiment
from algorithms.experiments.plan import Experiment as Experiment
from algorithms.experiments.plan import Measure as Measure
from algorithms.experiments.sweep import Sweep as Sweep
from algorithms.experiments.sweep_request import SweepRequest as SweepRequest
from algorithms.filters.attributes.added import AddUserFields as AddUserFields
from algorithms.filters.attributes.added import CartesianProduct as CartesianProduct
from algorithms.filters.attributes.added import Copy as Copy
from algorithms.filters.attributes.conversions import MakeIndicator as MakeIndicator
from algorithms.filters.attributes.conversions import NominalToString as NominalToString
from algorithms.filters.attributes.conversions import NumericToBinary as NumericToBinary
from algorithms.filters.attributes.conversions import NumericToNominal as NumericToNominal
from algorithms.filters.attributes.conversions import OrdinalToNumeric as OrdinalToNumeric
from algorithms.filters.attributes.conversions import StringToNominal as StringToNominal
from algorithms.filters.attributes.dates import ChangeDateFormat as ChangeDateFormat
from algorithms.filters.attributes.dates import DateToNumeric as DateToNumeric
from algorithms.filters.attributes.dates import NumericToDate as NumericToDate
from algorithms.filters.attributes.labels import AddValues as AddValues
from algorithms.filters.attributes.labels import ClassOrder as ClassOrder
from algorithms.filters.attributes.labels import Generalize as Generalize
from algorithms.filters.attributes.labels import RenameNominalValues as RenameNominalValues
from algorithms.filters.attributes.labels import SortLabels as SortLabels
from algorithms.filters.attributes.labels import SwapValues as SwapValues
from algorithms.filters.attributes.merging import (
    MergeInfrequentNominalValues as MergeInfrequentNominalValues,
)
from algorithms.filters.attributes.merging import MergeManyValues as MergeManyValues
from algorithms.filters.attributes.merging import MergeNominalValues as MergeNominalValues
from algorithms.filters.attributes.merging import MergeTwoValues as MergeTwoValues
from algorithms.filters.attributes.nominal_to_binary import NominalToBinary as NominalToBinary
from algorithms.filters.attributes.nominal_to_binary import (
    SupervisedNominalToBinary as SupervisedNominalToBinary,
)
from algorithms.filters.attributes.remove import Remove as Remove
from algorithms.filters.attributes.remove import RemoveByName as RemoveByName
from algorithms.filters.attributes.remove import RemoveType as RemoveType
from algorithms.filters.attributes.remove import RemoveUseless as RemoveUseless
from algorithms.filters.attributes.remove import Reorder as Reorder
from algorithms.filters.attributes.roles import MakeIdentifier as MakeIdentifier
from algorithms.filters.attributes.roles import MakeInput as MakeInput
from algorithms.filters.base import AllFilter as AllFilter
from algorithms.filters.base import Applied as Applied
from algorithms.filters.base import Filter as Filter
from algorithms.filters.base import FittedFilter as FittedFilter
from algorithms.filters.base import MultiFilter as MultiFilter
from algorithms.filters.base import applied as applied
from algorithms.filters.cleaning.check import Finding as Finding
from algorithms.filters.cleaning.check import check_data as check_data
from algorithms.filters.cleaning.clean_up import CleanUp as CleanUp
from algorithms.filters.cleaning.estimates import (
    ReplaceMissingByNeighbours as ReplaceMissingByNeighbours,
)
from algorithms.filters.cleaning.estimates import (
    ReplaceMissingByRegression as ReplaceMissingByRegression,
)
from algorithms.filters.cleaning.estimates import SmoothByRegression as SmoothByRegression
from algorithms.filters.cleaning.interquartile_range import InterquartileRange as InterquartileRange
from algorithms.filters.cleaning.numeric_cleaner import NumericCleaner as NumericCleaner
from algorithms.filters.cleaning.replace_missing import ReplaceMissingValues as ReplaceMissingValues
from algorithms.filters.cleaning.replace_missing import (
    ReplaceMissingWithMedian as ReplaceMissingWithMedian,
)
from algorithms.filters.cleaning.replace_missing import (
    ReplaceMissingWithUserConstant as ReplaceMissingWithUserConstant,
)
from algorithms.filters.cleaning.smooth_by_bins import SmoothByBins as SmoothByBins
from algorithms.filters.discretize.supervised import SupervisedDiscretize as SupervisedDiscretize
from algorithms.filters.discretize.unsupervised import Discretize as Discretize
from algorithms.filters.discretize.unsupervised import DiscretizeByCuts as DiscretizeByCuts
from algorithms.filters.discretize.unsupervised import PKIDiscretize as PKIDiscretize
from algorithms.filters.edits import AddAttribute as AddAttribute
from algorithms.filters.edits import AddRows as AddRows
from algorithms.filters.edits import ChangeType as ChangeType
from algorithms.filters.edits import DeleteRows as DeleteRows
from algorithms.filters.edits import RenameAttribute as RenameAttribute
from algorithms.filters.edits import SetCells as SetCells
from algorithms.filters.edits import SortRows as SortRows
from algorithms.filters.history import NO_CLASS as NO_CLASS
from algorithms.filters.history import prepare as prepare
from algorithms.filters.integration.duplicates import FindDuplicates as FindDuplicates
from algorithms.filters.integration.duplicates import RemoveDuplicates as RemoveDuplicates
from algorithms.filters.integration.join_append import Append as Append
from algorithms.filters.integration.join_append import Join as Join
from algorithms.filters.losses import step_losses as step_losses
from algorithms.filters.noise import AddNoise as AddNoise
from algorithms.filters.noise import ReplaceWithMissingValue as ReplaceWithMissingValue
from algorithms.filters.options import chosen_columns as chosen_columns
from algorithms.filters.partitioned import PartitionedMultiFilter as PartitionedMultiFilter
from algorithms.filters.questionnaire.amounts import ReadAmounts as ReadAmounts
from algorithms.filters.questionnaire.answers import MakeFreeText as MakeFreeText
from algorithms.filters.questionnaire.answers import MarkMissing as MarkMissing
from algorithms.filters.questionnaire.answers import MergeFillIns as MergeFillIns
from algorithms.filters.questionnaire.answers import RecodeLabels as RecodeLabels
from algorithms.filters.questionnaire.multiple_choice import MakeYesNo as MakeYesNo
from algorithms.filters.questionnaire.multiple_choice import SplitAnswers as SplitAnswers
from algorithms.filters.questionnaire.scales import OrderScales as OrderScales
from algorithms.filters.reduction.principal_components import (
    PrincipalComponents as PrincipalComponents,
)
from algorithms.filters.reduction.random_projection import RandomProjection as RandomProjection
from algorithms.filters.reduction.remove_correlated import RemoveCorrelated as RemoveCorrelated
from algorithms.filters.rows.balancing import ClassBalancer as ClassBalancer
from algorithms.filters.rows.balancing import SpreadSubsample as SpreadSubsample
from algorithms.filters.rows.conditions import RemoveFrequentValues as RemoveFrequentValues
from algorithms.filters.rows.conditions import RemoveIncompleteRows as RemoveIncompleteRows
from algorithms.filters.rows.conditions import RemoveWithValues as RemoveWithValues
from algorithms.filters.rows.conditions import SubsetByExpression as SubsetByExpression
from algorithms.filters.rows.folds import RemoveFolds as RemoveFolds
from algorithms.filters.rows.folds import StratifiedRemoveFolds as StratifiedRemoveFolds
from algorithms.filters.rows.sampling import Randomize as Randomize
from algorithms.filters.rows.sampling import RemovePercentage as RemovePercentage
from algorithms.filters.rows.sampling import RemoveWeights as RemoveWeights
from algorithms.filters.rows.sampling import Resample as Resample
from algorithms.filters.rows.sampling import ReservoirSample as ReservoirSample
from algorithms.filters.rows.sampling import SupervisedResample as SupervisedResample
from algorithms.filters.rows.smote import SMOTE as SMOTE
from algorithms.filters.series import FirstOrder as FirstOrder
from algorithms.filters.series import TimeSeriesDelta as TimeSeriesDelta
from algorithms.filters.series import TimeSeriesTranslate as TimeSeriesTranslate
from algorithms.filters.text.string_to_word_vector import (
    FixedDictionaryStringToWordVector as FixedDictionaryStringToWordVector,
)
from algorithms.filters.text.string_to_word_vector import (
    StringToWordVector as StringToWordVector,
)
from algorithms.filters.transformation.aggregate import Aggregate as Aggregate
from algorithms.filters.transformation.aggregate import MakeBaskets as MakeBaskets
from algorithms.filters.transformation.derived import AddExpression as AddExpression
from algorithms.filters.transformation.derived import AddID as AddID
from algorithms.filters.transformation.derived import Logarithm as Logarithm
from algorithms.filters.transformation.derived import MathExpression as MathExpression
from algorithms.filters.transformation.derived import NumericTransform as NumericTransform
from algorithms.filters.transformation.scaling import Center as Center
from algorithms.filters.transformation.scaling import DecimalScaling as DecimalScaling
from algorithms.filters.transformation.scaling import Normalize as Normalize
from algorithms.filters.transformation.scaling import Standardize as Standardize
from algorithms.filters.whole_table import ClassAssigner as ClassAssigner
from algorithms.filters.whole_table import NonSparseToSparse as NonSparseToSparse
from algorithms.filters.whole_table import Obfuscate as Obfuscate
from algorithms.filters.whole_table import RenameRelation as RenameRelation
from algorithms.filters.whole_table import SparseToNonSparse as SparseToNonSparse
from algorithms.filters.whole_table import Transpose as Transpose
from algorithms.outliers.by_attribute import QuartileFences as QuartileFences
from algorithms.outliers.by_attribute import ZScore as ZScore
from algorithms.outliers.by_neighbours import LOF as LOF
from algorithms.outliers.by_neighbours import NeighbourDistance as NeighbourDistance
from algorithms.outliers.isolation_forest import IsolationForest as IsolationForest
from algorithms.outliers.remove_outliers import RemoveOutliers as RemoveOutliers
from algorithms.runs.base import Request as Request
from algorithms.runs.base import Result as Result
from algorithms.runs.cross_table import CrossTable as CrossTable
from algorithms.runs.cross_table import cross_table as cross_table
from algorithms.runs.overview import Overview as Overview
from algorithms.runs.overview import overview as overview
from algorithms.runs.predictor import Predictor as Predictor
from algorithms.runs.requests import request_for as request_for
from algorithms.schemes.accepts import NOMINAL as NOMINAL
from algorithms.schemes.accepts import NUMERIC as NUMERIC
from algorithms.schemes.accepts import STRING as STRING
from algorithms.schemes.accepts import Accepts as Accepts
from algorithms.schemes.accepts import Offer as Offer
from algorithms.schemes.accepts import Refusal as Refusal
from algorithms.schemes.catalogue import Entry as Entry
from algorithms.schemes.catalogue import Preset as Preset
from algorithms.schemes.command_line import describe_scheme as describe_scheme
from algorithms.schemes.command_line import format_scheme as format_scheme
from algorithms.schemes.command_line import parse_scheme as parse_scheme
from algorithms.schemes.fixes import followed as followed
from algorithms.schemes.options import Option as Option
from algorithms.schemes.options import Role as Role
from algorithms.schemes.scheme import Focus as Focus
from algorithms.schemes.scheme import Model as Model
from algorithms.schemes.scheme import Scheme as Scheme
from algorithms.selection.attribute_selection import AttributeSelection as AttributeSelection
from algorithms.selection.cfs import CfsSubsetEval as CfsSubsetEval
from algorithms.selection.contingency import ChiSquaredAttributeEval as ChiSquaredAttributeEval
from algorithms.selection.contingency import GainRatioAttributeEval as GainRatioAttributeEval
from algorithms.selection.contingency import InfoGainAttributeEval as InfoGainAttributeEval
from algorithms.selection.contingency import (
    SymmetricalUncertAttributeEval as SymmetricalUncertAttributeEval,
)
from algorithms.selection.correlation import CorrelationAttributeEval as CorrelationAttributeEval
from algorithms.selection.principal_components import (
    PrincipalComponentsEval as PrincipalComponentsEval,
)
from algorithms.selection.relief import ReliefFAttributeEval as ReliefFAttributeEval
from algorithms.selection.searches import BestFirst as BestFirst
from algorithms.selection.searches import GreedyStepwise as GreedyStepwise
from algorithms.selection.searches import Ranker as Ranker
from algorithms.storage.models import load_model as load_model
from algorithms.storage.models import save_model as save_model
from algorithms.views.base import Text as Text
from algorithms.views.base import View as View
from algorithms.views.hierarchy import Tree as Tree
from algorithms.views.histogram import histogram as histogram
from algorithms.views.latex import step_latex as step_latex
from algorithms.views.plot import Axis as Axis
from algorithms.views.plot import Bars as Bars
from algorithms.views.plot import Line as Line
from algorithms.views.plot import Plot as Plot
from algorithms.views.plot import Points as Points
from algorithms.views.printing import working_text as working_text
from algorithms.views.step import NamedValue as NamedValue
from algorithms.views.step import Step as Step
from algorithms.views.table import Table as Table
