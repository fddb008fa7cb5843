"""What courses call each scheme, and the task that Choose lists it under.

A scheme or preset has its Chinese name and then its other names. Where two share a name, a search
finds the one in `COMMON` first, and then the earlier. The Chinese is model-written.
"""

from typing import NamedTuple

from algorithms.core.messages import N_


class Task(NamedTuple):
    title: str
    usual: dict[str, str]
    rare: dict[str, str] = {}  # listed only on request, or when searched for


# What handouts ask for most, commonest first.
COMMON = (
    *("J48", "NaiveBayes", "IBk", "ZeroR", "OneR", "RandomForest", "LinearRegression"),
    *("SimpleKMeans", "EM", "HierarchicalClusterer", "DBSCAN"),
    *("Remove", "Discretize", "Normalize", "ReplaceMissingValues", "NumericToNominal"),
)

TASKS = (
    Task(
        N_("Decision trees"),
        {
            "J48": "C4.5 决策树, 决策树, 分类树, decision tree, tree",
            "Id3": "ID3 决策树, 信息增益决策树",
            "C4.5": "教材版 C4.5, 增益率决策树",
            "CART": "教材版 CART, 基尼指数, 基尼, Gini",
            "SimpleCart": "分类与回归树, 分类回归树, 回归树, regression tree",
            "REPTree": "降低错误剪枝树, 快速决策树, reduced-error pruning tree",
            "RandomTree": "随机树",
            "DecisionStump": "决策树桩, 决策桩, 单层决策树, stump",
            "UserClassifier": "手工构建决策树, 用户分类器, 手动建树, 交互式决策树, "
            "build a tree by hand, hand-built tree, interactive tree",
        },
        {
            "LMT": "逻辑模型树, logistic model tree",
            "HoeffdingTree": "霍夫丁树, 增量决策树, VFDT",
        },
    ),
    Task(
        N_("Rules"),
        {
            "ZeroR": "零规则, 基线, 基准分类器, 多数类, 0R, baseline, majority class",
            "OneR": "单规则, 一规则, 1R, one rule",
            "JRip": "RIPPER 规则, 规则学习, 规则归纳, RIPPER, rule induction",
            "PART": "部分决策树规则, 决策列表, decision list",
            "Prism": "PRISM 覆盖算法, 覆盖算法, 顺序覆盖, covering",
            "DecisionTable": "决策表",
        },
    ),
    Task(
        N_("Bayes"),
        {
            "NaiveBayes": "朴素贝叶斯, 贝叶斯, 贝叶斯分类, 简单贝叶斯, NB, Bayes, Gaussian NB",
            "TextbookBayes": "教材版朴素贝叶斯",
            "NaiveBayesMultinomial": "多项式朴素贝叶斯, 文本分类, MNB, multinomial naive Bayes",
            "BayesNet": "贝叶斯网络, 贝叶斯网, 信念网络, 贝叶斯信念网络, Bayesian network, TAN",
        },
        {
            "NaiveBayesUpdateable": "增量朴素贝叶斯",
            "NaiveBayesMultinomialUpdateable": "增量多项式朴素贝叶斯",
            "NaiveBayesMultinomialText": "文本多项式朴素贝叶斯",
        },
    ),
    Task(
        N_("Nearest neighbours"),
        {
            "IBk": "k 近邻, 最近邻, k 最近邻, 近邻, 最邻近, k 邻近, k 最邻近, KNN, IB1, "
            "nearest neighbour, k nearest neighbours, instance-based",
        },
        {
            "KStar": "K* 近邻, K*",
            "LWL": "局部加权学习, 局部加权回归, locally weighted learning",
        },
    ),
    Task(
        N_("Linear models, support vectors and networks"),
        {
            "Logistic": "逻辑回归, 逻辑斯蒂回归, 逻辑斯谛回归, 对数几率回归, Logistic 回归, "
            "logistic regression, logit",
            "SMO": "支持向量机, 序列最小优化, SVM, SVC, support vector machine",
            "MultilayerPerceptron": "多层感知机, 多层感知器, 神经网络, 人工神经网络, BP 神经网络, "
            "反向传播, MLP, ANN, BP, neural network, backpropagation",
            "VotedPerceptron": "投票感知机, 感知机, 感知器, perceptron",
            "SimpleLogistic": "简单逻辑回归",
        },
        {
            "SGD": "随机梯度下降, 梯度下降, stochastic gradient descent, gradient descent",
            "SGDText": "文本随机梯度下降",
        },
    ),
    Task(
        N_("Regression"),
        {
            "LinearRegression": "线性回归, 回归, 回归分析, 最小二乘, 岭回归, regression, "
            "least squares, OLS, ridge",
            "SimpleLinearRegression": "一元线性回归, 一元回归, 简单线性回归",
            "MultipleRegression": "多元线性回归, 多元回归, multiple linear regression, LINEST",
            "CurveRegression": "曲线回归, 非线性回归, 曲线拟合, nonlinear regression, curve fit",
            "PolynomialRegression": "多项式回归",
            "ExponentialRegression": "指数回归",
            "LogarithmicRegression": "对数回归",
            "PowerRegression": "幂函数回归, 幂回归",
            "M5P": "模型树, M5, model tree",
            "SMOreg": "支持向量回归, SVR, support vector regression",
        },
        {
            "M5Rules": "模型树规则",
            "GaussianProcesses": "高斯过程, 高斯过程回归, GPR",
            "AdditiveRegression": "加性回归, 梯度提升, gradient boosting, GBDT",
            "RegressionByDiscretization": "离散化回归",
        },
    ),
    Task(
        N_("Ensembles"),
        {
            "RandomForest": "随机森林, RF",
            "Bagging": "装袋, 袋装, 自助聚合, 集成学习, 组合分类, bootstrap aggregating, ensemble",
            "AdaBoostM1": "自适应提升, 提升, AdaBoost, boosting",
            "Vote": "投票, 多数投票, voting",
            "Stacking": "堆叠, 堆叠泛化, stacked generalization",
        },
        {
            "LogitBoost": "加性逻辑回归",
            "RandomCommittee": "随机委员会",
            "RandomSubSpace": "随机子空间",
        },
    ),
    Task(
        N_("Around another classifier"),
        {
            "FilteredClassifier": "先过滤再分类, 过滤分类器, pipeline",
            "AttributeSelectedClassifier": "先选属性再分类",
            "CostSensitiveClassifier": "代价敏感分类, 代价敏感, 成本敏感, cost-sensitive",
            "CVParameterSelection": "交叉验证选参数, 调参, 参数选择, parameter tuning",
            "ClassificationViaRegression": "用回归做分类",
            "ThresholdSelector": "阈值选择",
        },
        {
            "MultiClassClassifier": "多类分类, 多分类, 一对多, one-vs-rest, one-vs-one",
            "MultiClassClassifierUpdateable": "增量多类分类",
            "MultiScheme": "多方案择优",
            "IterativeClassifierOptimizer": "迭代次数优化",
            "RandomizableFilteredClassifier": "随机过滤分类器",
            "WeightedInstancesHandlerWrapper": "按权重抽样的分类器",
            "InputMappedClassifier": "输入映射分类器",
        },
    ),
    Task(
        N_("Partitioning"),
        {
            "SimpleKMeans": "k 均值, k 平均, 聚类, 快速聚类, 划分聚类, k-means, clustering",
            "ChooseK": "选择簇数, 肘部法则, 手肘法, 轮廓系数, elbow, silhouette",
            "XMeans": "X 均值",
            "FarthestFirst": "最远优先, k-center",
        },
        {"Canopy": "Canopy 粗聚类, 冠层聚类"},
    ),
    Task(
        N_("Hierarchies"),
        {
            "HierarchicalClusterer": "层次聚类, 分层聚类, 系统聚类, 凝聚聚类, 凝聚层次聚类, "
            "谱系图, 树状图, hierarchical, agglomerative, AGNES, dendrogram, single link, Ward",
            "TextbookAgglomerative": "教材版凝聚聚类",
            "DivisiveClusterer": "分裂聚类, 分裂层次聚类, DIANA, divisive",
            "Cobweb": "概念聚类, 分类效用, conceptual clustering, category utility",
        },
    ),
    Task(
        N_("Density and probability"),
        {
            "EM": "期望最大化, 最大期望, 高斯混合, 高斯混合模型, GMM, expectation maximization, "
            "Gaussian mixture",
            "TextbookEM": "教材版 EM",
            "DBSCAN": "密度聚类, 基于密度的聚类, density-based",
            "OPTICS": "OPTICS 点排序, 可达图, 可达距离, reachability",
        },
        {"MakeDensityBasedClusterer": "为簇拟合密度"},
    ),
    Task(
        N_("Around another clusterer"),
        {
            "CompareClusterers": "比较聚类算法",
            "DescribeClusters": "描述各簇, 解释聚类",
            "FilteredClusterer": "先过滤再聚类",
        },
    ),
    Task(
        N_("Outliers"),
        {
            "ZScore": "标准分数检测异常点, 异常点, 孤立点, 离群点, 异常值, 离群值, 异常检测, 3σ, "
            "outlier, anomaly",
            "QuartileFences": "四分位距检测异常点, 箱线图, 盒图, 四分位距, IQR, box plot, Tukey",
            "NeighbourDistance": "基于距离的异常点, distance-based outlier",
            "LOF": "局部异常因子, 局部离群因子, local outlier factor",
            "IsolationForest": "孤立森林, 隔离森林, iForest",
        },
    ),
    Task(
        N_("Association rules"),
        {
            "Apriori": "Apriori 关联规则, 关联规则, 关联分析, 频繁项集, 购物篮分析, 先验算法, "
            "association rules, frequent itemsets, market basket, lift, 提升度",
            "TextbookApriori": "教材版 Apriori",
            "FPGrowth": "频繁模式增长, 频繁模式树, FP 树, FP 增长, FP-tree",
            "TextbookFPGrowth": "教材版 FP-growth",
            "MultidimensionalRules": "多维关联规则",
            "QuantitativeRules": "量化关联规则, 数量关联规则",
            "MultilevelRules": "多层关联规则",
        },
        {"FilteredAssociator": "先过滤再挖掘规则"},
    ),
    Task(
        N_("Cleaning"),
        {
            "ReplaceMissingValues": "填补缺失值, 缺失值, 空缺值, 缺失值处理, 缺失值填充, 均值填补, "
            "插补, missing values, impute",
            "ReplaceMissingWithMedian": "用中位数填补, 中位数, median",
            "ReplaceMissingWithUserConstant": "用常量填补, 常量填充",
            "ReplaceMissingByRegression": "用回归填补, 回归插补",
            "ReplaceMissingByNeighbours": "用近邻填补, 近邻插补, KNN imputation",
            "RemoveIncompleteRows": "删除有缺失值的样本, 忽略元组, dropna",
            "RemoveDuplicates": "删除重复样本, 去重, 重复值, duplicates",
            "FindDuplicates": "查找相似样本, 实体识别, entity resolution",
            "RemoveOutliers": "删除异常点, 异常点, 孤立点, 离群点, 异常值, 离群值, outlier",
            "InterquartileRange": "用四分位距标记异常点, 四分位距, IQR",
            "SmoothByBins": "分箱平滑, 平滑, 光滑, 去噪, 箱均值, 箱边界, smoothing",
            "SmoothByRegression": "回归平滑",
            "SmoothByClusters": "聚类平滑",
        },
        {"NumericCleaner": "清理越界数值, 截断, clip"},
    ),
    Task(
        N_("Transformation"),
        {
            "Normalize": "最小-最大规范化, 归一化, 规范化, 极差标准化, 离差标准化, min-max, "
            "normalization, rescale",
            "Standardize": "z 分数规范化, 标准化, 零均值规范化, z 分数, z-score, standardization",
            "DecimalScaling": "小数定标规范化, 小数定标",
            "Center": "中心化, 去均值",
            "Logarithm": "对数变换, 取对数, log",
            "AddExpression": "构造属性, 属性构造, 计算列, 公式, formula, feature construction",
            "MathExpression": "按公式变换",
            "NumericTransform": "按函数变换",
            "Generalize": "概念分层泛化, 泛化, 概化, 概念分层, concept hierarchy",
            "Aggregate": "汇总, 聚集, 聚合, 分组汇总, group by",
            "MakeBaskets": "生成购物篮, 事务数据, transactions",
        },
        {
            "CartesianProduct": "属性的笛卡尔积, 笛卡尔积",
            "ClassConditionalProbabilities": "类条件概率",
            "KernelFilter": "核矩阵",
            "FirstOrder": "相邻属性的差分, 一阶差分",
            "TimeSeriesDelta": "时间序列差分",
            "TimeSeriesTranslate": "时间序列平移, 滞后, lag",
            "Transpose": "转置",
        },
    ),
    Task(
        N_("Discretisation"),
        {
            "Discretize": "离散化, 分箱, 等宽, 等频, 等深, 等宽分箱, 等频分箱, 等深分箱, "
            "无监督离散化, discretization, binning, equal width, equal frequency",
            "SupervisedDiscretize": "基于熵的离散化, 有监督离散化, 监督离散化, MDL, "
            "entropy discretization, Fayyad",
            "DiscretizeByCuts": "按给定分点离散化, 手动分箱",
            "DiscretizeByKMeans": "聚类离散化",
        },
        {"PKIDiscretize": "比例 k 区间离散化"},
    ),
    Task(
        N_("Reduction"),
        {
            "Remove": "删除属性, 删除列, 删除, 移除, drop columns, delete",
            "RemoveUseless": "删除无用属性",
            "AttributeSelection": "属性选择, 特征选择, 属性子集选择, 属性约简, feature selection",
            "PrincipalComponents": "主成分分析, 主成分, 降维, 维归约, PCA, "
            "dimensionality reduction",
            "TextbookPCA": "教材版主成分分析",
            "RemoveCorrelated": "删除冗余属性, 去相关",
            "FindRedundant": "查找冗余属性, 冗余分析, 相关分析",
        },
        {
            "RemoveByName": "按名称删除属性",
            "RemoveType": "按类型删除属性",
            "RandomProjection": "随机投影",
            "RandomSubset": "随机属性子集",
        },
    ),
    Task(
        N_("Sampling and rows"),
        {
            "Resample": "随机抽样, 抽样, 采样, 重采样, 简单随机抽样, sampling, sample",
            "SupervisedResample": "分层抽样, 分层采样, stratified sampling",
            "SMOTE": "合成少数类过采样, 过采样, 类别不平衡, oversampling",
            "SpreadSubsample": "欠采样, 下采样, undersampling",
            "ClassBalancer": "平衡各类权重, 类别平衡",
            "Randomize": "打乱顺序, 随机排序, shuffle",
            "RemovePercentage": "按百分比删除样本, 划分数据集, train test split",
            "StratifiedRemoveFolds": "取分层的一折",
            "RemoveWithValues": "按取值删除样本",
            "SubsetByExpression": "按条件筛选样本, 筛选, filter rows, select rows",
            "RemoveRange": "按行号删除样本, 删除行",
            "SortRows": "排序, sort",
        },
        {
            "RemoveFolds": "取一折",
            "RemoveFrequentValues": "按取值频数删除样本",
            "RemoveMisclassified": "删除错分样本",
            "ReservoirSample": "蓄水池抽样",
            "RemoveWeights": "去除权重",
        },
    ),
    Task(
        N_("Types and labels"),
        {
            "NumericToNominal": "数值转标称, 数值转分类, 数值转名义",
            "NominalToBinary": "标称转二元, 独热编码, 哑变量, 虚拟变量, one-hot, dummy variables",
            "StringToNominal": "字符串转标称",
            "ChangeType": "更改类型, 类型转换",
            "NumericToBinary": "数值转二元, 二值化, binarize",
            "RenameNominalValues": "重命名取值",
            "MergeManyValues": "合并多个取值, 合并取值",
            "SortLabels": "给取值排序",
            "MakeIdentifier": "设为标识列",
            "MakeInput": "设为输入属性",
        },
        {
            "SupervisedNominalToBinary": "有监督的标称转二元",
            "NominalToString": "标称转字符串",
            "OrdinalToNumeric": "序数转数值, label encoding",
            "MakeIndicator": "生成指示属性",
            "MergeTwoValues": "合并两个取值",
            "MergeInfrequentNominalValues": "合并少见取值",
            "MergeNominalValues": "按卡方合并取值, CHAID",
            "AddValues": "添加取值",
            "SwapValues": "交换两个取值",
            "ClassOrder": "调整类别顺序",
            "ClassAssigner": "指定类别属性",
            "DateToNumeric": "日期转数值",
            "NumericToDate": "数值转日期",
            "ChangeDateFormat": "更改日期格式",
            "NonSparseToSparse": "转为稀疏格式",
            "SparseToNonSparse": "转为非稀疏格式",
        },
    ),
    Task(
        N_("Questionnaires and text"),
        {
            "SplitAnswers": "拆分多选题, 多选, 多选题, 多重响应, "
            "multiple choice, multiple response",
            "OrderScales": "排列量表选项, 量表, 李克特, Likert",
            "MarkMissing": "标记为缺失值, 跳过",
            "MergeFillIns": "合并填空选项",
            "RecodeLabels": "重新编码, recode",
            "MakeFreeText": "设为自由文本",
            "MakeYesNo": "选项转为是否",
            "ReadAmounts": "识别填写的数值",
            "CleanUp": "一键清理, 数据检查, 问卷清理",
            "StringToWordVector": "文本转词向量, 分词, 词袋, 词频, bag of words, tokenize",
            "TFIDF": "TF-IDF 权重, 词频-逆文档频率",
        },
        {"FixedDictionaryStringToWordVector": "按给定词典转词向量"},
    ),
    Task(
        N_("Integration and editing"),
        {
            "Join": "按键连接, 数据集成, 连接, 合并表, merge tables, VLOOKUP",
            "Append": "追加样本, 纵向合并, concatenate",
            "Add": "添加属性, 添加列",
            "AddID": "添加编号",
            "AddCluster": "添加簇标号",
            "AddClassification": "添加预测类别",
            "AddNoise": "添加噪声, 噪声, 噪音, noise",
            "RenameAttribute": "重命名属性, 重命名, rename",
            "Reorder": "调整属性顺序",
            "Copy": "复制属性",
            "MultiFilter": "依次使用多个过滤器",
        },
        {
            "AddRows": "添加样本, 添加行",
            "SetCells": "修改单元格",
            "AddUserFields": "添加常量属性",
            "ClusterMembership": "簇隶属概率",
            "PartitionMembership": "划分隶属关系",
            "ReplaceWithMissingValue": "随机制造缺失值",
            "Obfuscate": "隐去名称, 匿名化, 脱敏, anonymize",
            "RenameRelation": "重命名数据集",
            "PartitionedMultiFilter": "分属性使用过滤器",
            "AllFilter": "原样通过",
        },
    ),
    Task(
        N_("One attribute at a time"),
        {
            "InfoGainAttributeEval": "信息增益, 互信息, information gain, mutual information",
            "GainRatioAttributeEval": "信息增益率, 增益率, 信息增益比, gain ratio",
            "ChiSquaredAttributeEval": "卡方, 卡方检验, chi-squared, chi-square, chi2",
            "CorrelationAttributeEval": "相关系数, 皮尔逊相关, Pearson, correlation",
            "SymmetricalUncertAttributeEval": "对称不确定性, symmetrical uncertainty",
            "ReliefFAttributeEval": "ReliefF 权重, Relief, ReliefF",
            "OneRAttributeEval": "单规则准确率",
            "ClassifierAttributeEval": "用分类器评价单个属性",
            "PrincipalComponentsEval": "主成分分析, 主成分, 降维, PCA",
        },
    ),
    Task(
        N_("Subsets of attributes"),
        {
            "CfsSubsetEval": "基于相关性的特征选择, 特征选择, 属性选择, CFS, feature selection",
            "WrapperSubsetEval": "包装法, 包裹式, 封装法, wrapper",
            "ClassifierSubsetEval": "用分类器评价属性子集",
        },
    ),
    Task(
        N_("Searches"),
        {
            "BestFirst": "最佳优先搜索, 最佳优先",
            "Ranker": "按评分排序, 排名, ranking",
            "GreedyStepwise": "贪心逐步搜索, 贪心, 逐步选择, stepwise",
            "ForwardSelection": "逐步向前选择, 前向选择, 向前选择",
            "BackwardElimination": "逐步向后删除, 后向消除, 向后删除",
        },
    ),
    Task(
        N_("Distances"),
        {
            "EuclideanDistance": "欧氏距离, 欧几里得距离, 欧几里德距离, 欧式距离, L2",
            "ManhattanDistance": "曼哈顿距离, 城市街区距离, 绝对值距离, L1, city block",
            "MinkowskiDistance": "闵可夫斯基距离, 闵氏距离, 明可夫斯基距离, 明考斯基距离, 明氏距离",
            "ChebyshevDistance": "切比雪夫距离, 上确界距离, supremum",
            "CosineDistance": "余弦距离, 余弦相似度, 夹角余弦, cosine similarity",
            "JaccardDistance": "杰卡德距离, 杰卡德系数, 雅卡尔系数, Jaccard coefficient",
            "SimpleMatchingDistance": "简单匹配距离, 简单匹配系数, 汉明距离, SMC, Hamming",
            "MixedDissimilarity": "混合类型相异度, 相异度, 混合属性, Gower",
        },
    ),
    Task(
        N_("Kernels"),
        {
            "PolyKernel": "多项式核, 线性核, polynomial kernel, linear kernel",
            "RBFKernel": "径向基核, 高斯核, RBF, Gaussian kernel",
            "NormalizedPolyKernel": "规范化多项式核",
            "Puk": "Pearson VII 通用核",
        },
    ),
    Task(
        N_("Neighbour searches"),
        {
            "LinearNNSearch": "线性扫描, brute force",
            "KDTree": "kd 树",
            "BallTree": "球树",
            "CoverTree": "覆盖树",
        },
    ),
)
