"""Pukeko's own schemes, as plain data, so that finding one imports no other."""

from algorithms.core.messages import N_

# Each group is a family, a package of Weka's or ours, and its schemes as `module:Class`.
# Where two share a short name, the earlier is found: so unsupervised filters come first.
SCHEMES: list[tuple[str, str, list[str]]] = [
    (
        "classifier",
        "weka.classifiers.trees",
        [
            "algorithms.classifiers.trees.j48:J48",
            "algorithms.classifiers.trees.id3:Id3",
            "algorithms.classifiers.trees.simple_cart:SimpleCart",
            "algorithms.classifiers.trees.m5p:M5P",
            "algorithms.classifiers.functions.lmt:LMT",
            "algorithms.classifiers.trees.random_tree:RandomTree",
            "algorithms.classifiers.trees.random_forest:RandomForest",
            "algorithms.classifiers.trees.rep_tree:REPTree",
            "algorithms.classifiers.trees.decision_stump:DecisionStump",
            "algorithms.classifiers.trees.user_classifier:UserClassifier",
            "algorithms.classifiers.hoeffding_tree.scheme:HoeffdingTree",
        ],
    ),
    (
        "classifier",
        "weka.classifiers.rules",
        [
            "algorithms.classifiers.trees.part:PART",
            "algorithms.classifiers.rules.zero_r:ZeroR",
            "algorithms.classifiers.rules.one_r:OneR",
            "algorithms.classifiers.rules.prism:Prism",
            "algorithms.classifiers.rules.jrip.scheme:JRip",
            "algorithms.classifiers.rules.m5_rules:M5Rules",
            "algorithms.combined.decision_table:DecisionTable",
        ],
    ),
    (
        "classifier",
        "weka.classifiers.bayes",
        [
            "algorithms.classifiers.bayes.naive_bayes.scheme:NaiveBayes",
            "algorithms.classifiers.bayes.naive_bayes_multinomial:NaiveBayesMultinomial",
            "algorithms.classifiers.bayes.bayes_net.scheme:BayesNet",
            "algorithms.classifiers.bayes.naive_bayes_multinomial_text:NaiveBayesMultinomialText",
            "algorithms.classifiers.bayes.updateable:NaiveBayesUpdateable",
            "algorithms.classifiers.bayes.updateable:NaiveBayesMultinomialUpdateable",
        ],
    ),
    (
        "classifier",
        "weka.classifiers.lazy",
        [
            "algorithms.classifiers.lazy.ibk:IBk",
            "algorithms.classifiers.lazy.k_star:KStar",
            "algorithms.classifiers.lazy.lwl:LWL",
        ],
    ),
    (
        "neighbours",
        "weka.core.neighboursearch",
        [
            "algorithms.classifiers.lazy.neighbour_search:LinearNNSearch",
            "algorithms.classifiers.lazy.neighbour_search:KDTree",
            "algorithms.classifiers.lazy.neighbour_search:BallTree",
            "algorithms.classifiers.lazy.neighbour_search:CoverTree",
        ],
    ),
    (
        "classifier",
        "weka.classifiers.functions",
        [
            "algorithms.classifiers.functions.linear_regression:LinearRegression",
            "algorithms.classifiers.functions.curve_regression:SimpleLinearRegression",
            "algorithms.classifiers.functions.logistic:Logistic",
            "algorithms.classifiers.functions.smo:SMO",
            "algorithms.classifiers.functions.multilayer_perceptron:MultilayerPerceptron",
            "algorithms.classifiers.functions.simple_logistic:SimpleLogistic",
            "algorithms.classifiers.functions.voted_perceptron:VotedPerceptron",
            "algorithms.classifiers.functions.sgd:SGD",
            "algorithms.classifiers.functions.sgd_text:SGDText",
            "algorithms.classifiers.functions.kernel_regression:SMOreg",
            "algorithms.classifiers.functions.kernel_regression:GaussianProcesses",
        ],
    ),
    (
        "classifier",
        "pukeko.classifiers.functions",
        ["algorithms.classifiers.functions.curve_regression:CurveRegression"],
    ),
    (
        "kernel",
        "weka.classifiers.functions.supportVector",
        [
            "algorithms.classifiers.functions.svm_kernels:PolyKernel",
            "algorithms.classifiers.functions.svm_kernels:NormalizedPolyKernel",
            "algorithms.classifiers.functions.svm_kernels:RBFKernel",
            "algorithms.classifiers.functions.svm_kernels:Puk",
        ],
    ),
    (
        "optimizer",
        "weka.classifiers.functions.supportVector",
        [
            "algorithms.classifiers.functions.kernel_regression:RegSMOImproved",
            "algorithms.classifiers.functions.kernel_regression:RegSMO",
        ],
    ),
    (
        "classifier",
        "weka.classifiers.misc",
        [
            "algorithms.classifiers.meta.adapters:InputMappedClassifier",
        ],
    ),
    (
        "structure",
        "weka.classifiers.bayes.net.search.local",
        [
            "algorithms.classifiers.bayes.bayes_net.searches:K2",
            "algorithms.classifiers.bayes.bayes_net.searches:TAN",
            "algorithms.classifiers.bayes.bayes_net.searches:HillClimber",
            "algorithms.classifiers.bayes.bayes_net.searches:TabuSearch",
            "algorithms.classifiers.bayes.bayes_net.searches:RepeatedHillClimber",
            "algorithms.classifiers.bayes.bayes_net.searches:SimulatedAnnealing",
        ],
    ),
    (
        "structure",
        "weka.classifiers.bayes.net.search.fixed",
        [
            "algorithms.classifiers.bayes.bayes_net.searches:NaiveBayesStructure",
            "algorithms.classifiers.bayes.bayes_net.bif:FromFile",
        ],
    ),
    (
        "estimator",
        "weka.classifiers.bayes.net.estimate",
        [
            "algorithms.classifiers.bayes.bayes_net.scheme:SimpleEstimator",
        ],
    ),
    (
        "classifier",
        "weka.classifiers.meta",
        [
            "algorithms.classifiers.meta.bagging:Bagging",
            "algorithms.classifiers.meta.ada_boost_m1:AdaBoostM1",
            "algorithms.classifiers.meta.vote:Vote",
            "algorithms.classifiers.meta.stacking:Stacking",
            "algorithms.classifiers.meta.filtered_classifier:FilteredClassifier",
            "algorithms.combined.attribute_selected_classifier:AttributeSelectedClassifier",
            "algorithms.classifiers.meta.threshold_selector:ThresholdSelector",
            "algorithms.classifiers.meta.cost_sensitive_classifier:CostSensitiveClassifier",
            "algorithms.classifiers.meta.cv_parameter_selection:CVParameterSelection",
            "algorithms.classifiers.meta.logit_boost:LogitBoost",
            "algorithms.classifiers.meta.additive_regression:AdditiveRegression",
            "algorithms.classifiers.meta.classification_via_regression:ClassificationViaRegression",
            "algorithms.classifiers.meta.regression_by_discretization:RegressionByDiscretization",
            "algorithms.classifiers.meta.multi_class_classifier:MultiClassClassifier",
            "algorithms.classifiers.meta.multi_class_classifier:MultiClassClassifierUpdateable",
            "algorithms.classifiers.meta.committees:RandomCommittee",
            "algorithms.classifiers.meta.committees:RandomSubSpace",
            "algorithms.classifiers.meta.randomizable_filtered_classifier:RandomizableFilteredClassifier",
            "algorithms.classifiers.meta.multi_scheme:MultiScheme",
            "algorithms.classifiers.meta.iterative_classifier_optimizer:IterativeClassifierOptimizer",
            "algorithms.classifiers.meta.adapters:WeightedInstancesHandlerWrapper",
        ],
    ),
    (
        "clusterer",
        "weka.clusterers",
        [
            "algorithms.clusterers.kmeans.scheme:SimpleKMeans",
            "algorithms.clusterers.em.scheme:EM",
            "algorithms.clusterers.farthest_first:FarthestFirst",
            "algorithms.clusterers.make_density_based:MakeDensityBasedClusterer",
            "algorithms.clusterers.hierarchical.scheme:HierarchicalClusterer",
            "algorithms.clusterers.dbscan:DBSCAN",
            "algorithms.clusterers.cobweb.scheme:Cobweb",
            "algorithms.clusterers.kmeans.canopy:Canopy",
            "algorithms.clusterers.x_means:XMeans",
            "algorithms.clusterers.optics:OPTICS",
            "algorithms.combined.filtered:FilteredClusterer",
        ],
    ),
    (
        "clusterer",
        "pukeko.clusterers",
        [
            "algorithms.clusterers.hierarchical.scheme:DivisiveClusterer",
            "algorithms.clusterers.choose_k:ChooseK",
            "algorithms.clusterers.compare_clusterers:CompareClusterers",
            "algorithms.combined.describe_clusters:DescribeClusters",
        ],
    ),
    (
        "filter",
        "weka.filters.unsupervised.attribute",
        [
            "algorithms.combined.add_cluster:AddCluster",
            "algorithms.filters.attributes.remove:Remove",
            "algorithms.filters.attributes.remove:RemoveUseless",
            "algorithms.filters.attributes.remove:Reorder",
            "algorithms.filters.attributes.nominal_to_binary:NominalToBinary",
            "algorithms.filters.attributes.conversions:NumericToNominal",
            "algorithms.filters.attributes.conversions:NumericToBinary",
            "algorithms.filters.attributes.conversions:StringToNominal",
            "algorithms.filters.attributes.conversions:NominalToString",
            "algorithms.filters.attributes.labels:RenameNominalValues",
            "algorithms.filters.attributes.merging:MergeManyValues",
            "algorithms.filters.attributes.labels:SortLabels",
            "algorithms.filters.discretize.unsupervised:Discretize",
            "algorithms.filters.cleaning.replace_missing:ReplaceMissingValues",
            "algorithms.filters.cleaning.replace_missing:ReplaceMissingWithUserConstant",
            "algorithms.filters.transformation.scaling:Normalize",
            "algorithms.filters.transformation.scaling:Standardize",
            "algorithms.filters.transformation.scaling:Center",
            "algorithms.filters.transformation.derived:AddExpression",
            "algorithms.filters.transformation.derived:MathExpression",
            "algorithms.filters.transformation.derived:NumericTransform",
            "algorithms.filters.transformation.derived:AddID",
            "algorithms.filters.reduction.principal_components:PrincipalComponents",
            "algorithms.filters.text.string_to_word_vector:StringToWordVector",
            "algorithms.filters.text.string_to_word_vector:FixedDictionaryStringToWordVector",
            "algorithms.filters.edits:AddAttribute",
            "algorithms.filters.edits:RenameAttribute",
            "algorithms.filters.noise:AddNoise",
            "algorithms.filters.noise:ReplaceWithMissingValue",
            "algorithms.filters.attributes.labels:AddValues",
            "algorithms.filters.attributes.labels:SwapValues",
            "algorithms.filters.attributes.merging:MergeTwoValues",
            "algorithms.filters.attributes.merging:MergeInfrequentNominalValues",
            "algorithms.filters.attributes.conversions:OrdinalToNumeric",
            "algorithms.filters.attributes.conversions:MakeIndicator",
            "algorithms.filters.attributes.dates:DateToNumeric",
            "algorithms.filters.attributes.dates:NumericToDate",
            "algorithms.filters.attributes.dates:ChangeDateFormat",
            "algorithms.filters.attributes.remove:RemoveByName",
            "algorithms.filters.attributes.remove:RemoveType",
            "algorithms.filters.attributes.added:Copy",
            "algorithms.filters.attributes.added:CartesianProduct",
            "algorithms.filters.attributes.added:AddUserFields",
            "algorithms.filters.cleaning.numeric_cleaner:NumericCleaner",
            "algorithms.filters.cleaning.interquartile_range:InterquartileRange",
            "algorithms.filters.discretize.unsupervised:PKIDiscretize",
            "algorithms.filters.series:FirstOrder",
            "algorithms.filters.series:TimeSeriesTranslate",
            "algorithms.filters.series:TimeSeriesDelta",
            "algorithms.filters.whole_table:ClassAssigner",
            "algorithms.filters.whole_table:Obfuscate",
            "algorithms.filters.whole_table:Transpose",
            "algorithms.filters.partitioned:PartitionedMultiFilter",
            "algorithms.filters.reduction.random_projection:RandomProjection",
            "algorithms.combined.random_subset:RandomSubset",
            "algorithms.combined.memberships:ClusterMembership",
            "algorithms.combined.kernel_filter:KernelFilter",
        ],
    ),
    (
        "associator",
        "weka.associations",
        [
            "algorithms.associators.apriori:Apriori",
            "algorithms.associators.fp_growth.scheme:FPGrowth",
            "algorithms.combined.filtered:FilteredAssociator",
        ],
    ),
    (
        "associator",
        "pukeko.associations",
        [
            "algorithms.associators.multidimensional:MultidimensionalRules",
            "algorithms.combined.quantitative_rules:QuantitativeRules",
            "algorithms.associators.multilevel:MultilevelRules",
        ],
    ),
    (
        "filter",
        "pukeko.filters.unsupervised.attribute",
        [
            "algorithms.filters.attributes.roles:MakeIdentifier",
            "algorithms.filters.attributes.roles:MakeInput",
            "algorithms.filters.discretize.unsupervised:DiscretizeByCuts",
            "algorithms.combined.discretize_by_k_means:DiscretizeByKMeans",
            "algorithms.filters.cleaning.replace_missing:ReplaceMissingWithMedian",
            "algorithms.filters.cleaning.estimates:ReplaceMissingByRegression",
            "algorithms.filters.cleaning.estimates:ReplaceMissingByNeighbours",
            "algorithms.filters.cleaning.smooth_by_bins:SmoothByBins",
            "algorithms.filters.cleaning.estimates:SmoothByRegression",
            "algorithms.combined.smooth_by_clusters:SmoothByClusters",
            "algorithms.filters.transformation.scaling:DecimalScaling",
            "algorithms.filters.transformation.derived:Logarithm",
            "algorithms.filters.attributes.labels:Generalize",
            "algorithms.filters.reduction.remove_correlated:RemoveCorrelated",
            "algorithms.filters.integration.join_append:Join",
            "algorithms.filters.edits:ChangeType",
            "algorithms.filters.cleaning.clean_up:CleanUp",
            "algorithms.filters.questionnaire.multiple_choice:SplitAnswers",
            "algorithms.filters.questionnaire.multiple_choice:MakeYesNo",
            "algorithms.filters.questionnaire.scales:OrderScales",
            "algorithms.filters.questionnaire.amounts:ReadAmounts",
            "algorithms.filters.questionnaire.answers:RecodeLabels",
            "algorithms.filters.questionnaire.answers:MarkMissing",
            "algorithms.filters.questionnaire.answers:MergeFillIns",
            "algorithms.filters.questionnaire.answers:MakeFreeText",
        ],
    ),
    (
        "filter",
        "weka.filters.unsupervised.instance",
        [
            "algorithms.filters.rows.sampling:Randomize",
            "algorithms.filters.rows.sampling:RemovePercentage",
            "algorithms.filters.rows.sampling:Resample",
            "algorithms.filters.rows.conditions:RemoveWithValues",
            "algorithms.filters.rows.conditions:SubsetByExpression",
            "algorithms.filters.integration.duplicates:RemoveDuplicates",
            "algorithms.filters.edits:DeleteRows",
            "algorithms.filters.rows.folds:RemoveFolds",
            "algorithms.combined.by_classifier:RemoveMisclassified",
            "algorithms.filters.rows.sampling:ReservoirSample",
            "algorithms.filters.rows.conditions:RemoveFrequentValues",
            "algorithms.filters.whole_table:NonSparseToSparse",
            "algorithms.filters.whole_table:SparseToNonSparse",
        ],
    ),
    (
        "filter",
        "pukeko.filters.unsupervised.instance",
        [
            "algorithms.filters.rows.conditions:RemoveIncompleteRows",
            "algorithms.filters.integration.duplicates:FindDuplicates",
            "algorithms.filters.integration.join_append:Append",
            "algorithms.filters.transformation.aggregate:Aggregate",
            "algorithms.filters.transformation.aggregate:MakeBaskets",
            "algorithms.filters.rows.sampling:RemoveWeights",
            "algorithms.filters.edits:AddRows",
            "algorithms.filters.edits:SetCells",
            "algorithms.filters.edits:SortRows",
            "algorithms.outliers.remove_outliers:RemoveOutliers",
        ],
    ),
    (
        "filter",
        "weka.filters.supervised.attribute",
        [
            "algorithms.filters.discretize.supervised:SupervisedDiscretize",
            "algorithms.filters.attributes.nominal_to_binary:SupervisedNominalToBinary",
            "algorithms.selection.attribute_selection:AttributeSelection",
            "algorithms.combined.by_classifier:AddClassification",
            "algorithms.filters.attributes.labels:ClassOrder",
            "algorithms.filters.attributes.merging:MergeNominalValues",
            "algorithms.combined.memberships:ClassConditionalProbabilities",
            "algorithms.combined.memberships:PartitionMembership",
        ],
    ),
    (
        "filter",
        "weka.filters.supervised.instance",
        [
            "algorithms.filters.rows.sampling:SupervisedResample",
            "algorithms.filters.rows.smote:SMOTE",
            "algorithms.filters.rows.folds:StratifiedRemoveFolds",
            "algorithms.filters.rows.balancing:SpreadSubsample",
            "algorithms.filters.rows.balancing:ClassBalancer",
        ],
    ),
    (
        "filter",
        "weka.filters",
        [
            "algorithms.filters.base:MultiFilter",
            "algorithms.filters.base:AllFilter",
            "algorithms.filters.whole_table:RenameRelation",
        ],
    ),
    (
        "outlier",
        "pukeko.outliers",
        [
            "algorithms.outliers.by_attribute:ZScore",
            "algorithms.outliers.by_attribute:QuartileFences",
            "algorithms.outliers.by_neighbours:NeighbourDistance",
            "algorithms.outliers.by_neighbours:LOF",
            "algorithms.outliers.isolation_forest:IsolationForest",
        ],
    ),
    (
        "evaluator",
        "weka.attributeSelection",
        [
            "algorithms.selection.cfs:CfsSubsetEval",
            "algorithms.selection.contingency:InfoGainAttributeEval",
            "algorithms.selection.contingency:GainRatioAttributeEval",
            "algorithms.selection.contingency:SymmetricalUncertAttributeEval",
            "algorithms.selection.contingency:ChiSquaredAttributeEval",
            "algorithms.selection.correlation:CorrelationAttributeEval",
            "algorithms.selection.relief:ReliefFAttributeEval",
            "algorithms.combined.wrapper_subset_eval:OneRAttributeEval",
            "algorithms.combined.wrapper_subset_eval:WrapperSubsetEval",
            "algorithms.combined.classifier_eval:ClassifierAttributeEval",
            "algorithms.combined.classifier_eval:ClassifierSubsetEval",
            "algorithms.selection.principal_components:PrincipalComponentsEval",
        ],
    ),
    (
        "search",
        "weka.attributeSelection",
        [
            "algorithms.selection.searches:BestFirst",
            "algorithms.selection.searches:GreedyStepwise",
            "algorithms.selection.searches:Ranker",
        ],
    ),
    (
        "distance",
        "weka.core",
        [
            "algorithms.distances.minkowski:EuclideanDistance",
            "algorithms.distances.minkowski:ManhattanDistance",
            "algorithms.distances.minkowski:ChebyshevDistance",
            "algorithms.distances.minkowski:MinkowskiDistance",
        ],
    ),
    (
        "distance",
        "pukeko.distances",
        [
            "algorithms.distances.overlap:CosineDistance",
            "algorithms.distances.overlap:JaccardDistance",
            "algorithms.distances.matching:SimpleMatchingDistance",
            "algorithms.distances.matching:MixedDissimilarity",
        ],
    ),
]

# By class, where Weka's name is not the class's.
WEKA_NAMES = {
    "SupervisedDiscretize": "Discretize",
    "SupervisedNominalToBinary": "NominalToBinary",
    "SupervisedResample": "Resample",
    "AddAttribute": "Add",
    "NaiveBayesStructure": "NaiveBayes",
    "DeleteRows": "RemoveRange",
    "PrincipalComponentsEval": "PrincipalComponents",
}

# By class: each preset's name, options and summary.
PRESETS: dict[str, list[tuple[str, str, str]]] = {
    "J48": [
        (
            "C4.5",
            "-U -O -M 1 -J -doNotMakeSplitPointActualValue -all-candidates",
            N_("C4.5 as it is worked on paper: plain gain ratios, midpoints and no pruning."),
        )
    ],
    "SimpleCart": [("CART", "-M 1 -U", N_("CART as it is worked on paper, grown in full."))],
    "NaiveBayes": [
        (
            "TextbookBayes",
            "-smoothing none -plain-normal",
            N_("Naive Bayes as it is worked on paper, from the plain counts."),
        )
    ],
    "LinearRegression": [
        (
            "MultipleRegression",
            "-S 1 -C -additional-stats",
            N_("Least squares on every attribute, with the figures of a spreadsheet’s LINEST."),
        )
    ],
    "CurveRegression": [
        ("PolynomialRegression", "-shape polynomial", N_("Fit y = a + b₁x + b₂x² + …")),
        ("ExponentialRegression", "-shape exponential", N_("Fit y = a·e^(bx).")),
        ("LogarithmicRegression", "-shape logarithmic", N_("Fit y = a + b·ln x.")),
        ("PowerRegression", "-shape power", N_("Fit y = a·x^b.")),
    ],
    "EM": [
        (
            "TextbookEM",
            "-N 2 -K 0",
            N_("Two normal clusters, from a rough first guess until the likelihood stops rising."),
        )
    ],
    "HierarchicalClusterer": [
        (
            "TextbookAgglomerative",
            "-L MEAN -A SimpleMatchingDistance",
            N_("Merge the two clusters whose rows, taken together, match best."),
        )
    ],
    "Apriori": [
        (
            "TextbookApriori",
            "-textbook -M 0.2 -C 0.7",
            N_("A fixed support and confidence; lists every frequent itemset and strong rule."),
        )
    ],
    "FPGrowth": [
        (
            "TextbookFPGrowth",
            "-textbook -M 0.2 -C 0.7",
            N_("A fixed support and confidence; lists every frequent itemset and strong rule."),
        )
    ],
    "PrincipalComponents": [
        (
            "TextbookPCA",
            "-R 0.85 -A 0",
            N_("Principal components of z-scores, keeping 85% of the variance."),
        )
    ],
    "RemoveCorrelated": [
        (
            "FindRedundant",
            "-report-only",
            N_("Report redundant attributes, by correlation and chi-squared."),
        )
    ],
    "StringToWordVector": [
        ("TFIDF", "-C -I -L", N_("Turn texts into TF-IDF weights of lower-case words."))
    ],
    "GreedyStepwise": [
        ("ForwardSelection", "", N_("Add the best attribute while the merit rises.")),
        ("BackwardElimination", "-B", N_("Remove the worst attribute while the merit holds.")),
    ],
}
