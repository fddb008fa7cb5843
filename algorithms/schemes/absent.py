"""What Weka or its add-ons have and Pukeko lacks, each with the nearest thing that Pukeko has."""

from algorithms.core.messages import N_

# By the nearest scheme.
SCHEMES = {
    "J48": "ADTree J48graft J48Consolidated LADTree NBTree CDT",
    "SimpleCart": "BFTree",
    "LMT": "FT",
    "RandomForest": "RotationForest ExtraTree ExtraTrees ForestPA SysFor CSForest",
    "JRip": "ConjunctiveRule FURIA NNge Ridor OLM MODLEM",
    "DecisionTable": "DTNB",
    "NaiveBayes": "NaiveBayesSimple HyperPipes VFI",
    "NaiveBayesMultinomial": "ComplementNaiveBayes DMNBtext",
    "BayesNet": "A1DE A2DE AODE AODEsr HNB WAODE",
    "IBk": "LBR LVQ",
    "Logistic": "BayesianLogisticRegression KernelLogisticRegression LDA FLDA QDA",
    "SMO": "LibSVM LibLINEAR SPegasos",
    "MultilayerPerceptron": "RBFNetwork RBFClassifier RBFRegressor MLPClassifier MLPRegressor "
    "Dl4jMlpClassifier WekaDeeplearning4j",
    "VotedPerceptron": "Winnow",
    "LinearRegression": "LeastMedSq PaceRegression IsotonicRegression PLSClassifier ElasticNet",
    "AdaBoostM1": "MultiBoostAB RealAdaBoost RacedIncrementalLogitBoost",
    "AdditiveRegression": "XGBoost",
    "Bagging": "Dagging Decorate EnsembleSelection",
    "Stacking": "StackingC Grading",
    "CostSensitiveClassifier": "MetaCost",
    "CVParameterSelection": "GridSearch MultiSearch AutoWEKAClassifier Auto-WEKA",
    "MultiClassClassifier": "END OrdinalClassClassifier",
    "SimpleKMeans": "CLOPE sIB SelfOrganizingMap ClassificationViaClustering",
    "ChooseK": "CascadeSimpleKMeans",
    "IsolationForest": "OneClassClassifier",
    "Apriori": "PredictiveApriori Tertius HotSpot GeneralizedSequentialPatterns",
    "BestFirst": "GeneticSearch ExhaustiveSearch RandomSearch RaceSearch PSOSearch "
    "ScatterSearchV1 TabuSearch EvolutionarySearch",
    "ForwardSelection": "LinearForwardSelection SubsetSizeForwardSelection",
    "Ranker": "RankSearch",
    "CfsSubsetEval": "ConsistencySubsetEval FilteredSubsetEval",
    "ClassifierAttributeEval": "SVMAttributeEval FilteredAttributeEval",
    "PrincipalComponents": "LatentSemanticAnalysis PLSFilter IndependentComponents Wavelet",
    "ReplaceMissingByRegression": "EMImputation",
    "MakeBaskets": "Denormalize",
    "TimeSeriesTranslate": "timeseriesForecasting Forecast WekaForecaster",
}

# By what to do instead.
TOOLS = {
    N_("Preprocess keeps your steps in order, and the Experiment tab runs many schemes."): (
        "KnowledgeFlow 知识流"
    ),
    N_("Open a sample, or start a new table and type its rows."): (
        "DataGenerator datagenerators Generate Agrawal LED24 RandomRBF RDG1 BIRCHCluster "
        "SubspaceCluster MexicanHat 数据生成器"
    ),
    N_("Use pukeko run in a terminal, or paste the command into a scheme’s line."): "SimpleCLI",
    N_("The add-ons that courses use most are built in."): "PackageManager 包管理器",
    N_("Save a model from a result’s menu, and load it there again."): "SerializedClassifier",
}
