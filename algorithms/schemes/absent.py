"""What Choose does not list: what Pukeko lacks, with the nearest thing, and its other tools."""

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
    "HillClimber": "LAGDHillClimber ICSSearchAlgorithm CISearchAlgorithm local.GeneticSearch "
    "global.GeneticSearch global.K2 global.TAN global.HillClimber global.TabuSearch "
    "global.RepeatedHillClimber global.SimulatedAnnealing",
    "SimpleEstimator": "BMAEstimator MultiNomialBMAEstimator",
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
    "ScatterSearchV1 EvolutionarySearch",
    "ForwardSelection": "LinearForwardSelection SubsetSizeForwardSelection",
    "Ranker": "RankSearch",
    "CfsSubsetEval": "ConsistencySubsetEval FilteredSubsetEval",
    "ClassifierAttributeEval": "SVMAttributeEval FilteredAttributeEval",
    "PrincipalComponents": "LatentSemanticAnalysis PLSFilter IndependentComponents Wavelet",
    "ReplaceMissingByRegression": "EMImputation",
    "MakeBaskets": "Denormalize",
    "TimeSeriesTranslate": "timeseriesForecasting Forecast WekaForecaster",
}

# Tools that Pukeko has, by where they are. Their names are split by commas.
ELSEWHERE = {
    N_("{name}: on the Classify tab, press Sweep… and vary the amount of training data."): (
        "learning curve, training set size, LearningRateResultProducer, 学习曲线, 训练集大小"
    ),
    N_("{name}: on the Classify tab, press Sweep… to vary an option or the noise."): (
        "sweep, parameter sweep, validation curve, noise curve, overfitting curve, "
        "参数扫描, 扫描, 验证曲线, 参数曲线, 噪声曲线"
    ),
    N_("{name}: run a classifier, then open Pictures > Cost/Benefit analysis."): (
        "Cost/Benefit analysis, Cost/Benefit, profit curve, profit chart, 成本效益分析, 成本效益, "
        "成本收益分析, 成本收益, 代价收益分析, 代价收益, 利润曲线"
    ),
    N_("{name}: run a classifier, then open Pictures > Threshold curve and choose the Curve."): (
        "lift, lift chart, lift curve, gains chart, gain chart, cumulative gains, cost curve, "
        "threshold curve, ROC, ROC curve, PR curve, precision-recall curve, "
        "提升图, 提升曲线, 提升度, "
        "提升度曲线, 增益图, 增益曲线, 累积增益图, 代价曲线, 成本曲线, 阈值曲线, ROC 曲线, PR 曲线"
    ),
    N_("{name}: run a classifier, then open Pictures > Decision regions."): (
        "BoundaryVisualizer, BoundaryVisualiser, decision boundary, decision boundaries, boundary, "
        "decision regions, decision surface, 决策边界, 分类边界, 决策区域, 边界可视化, 边界可视化器"
    ),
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
