"""Topics of first courses that a student may ask for, whether or not a lesson teaches them.

A topic is taught once a lesson has one of its names as a synonym or within its title, and the other
names then find that lesson too. Until then the search says that it has no page. So nothing here
needs to change when a lesson is added.
"""

from typing import NamedTuple


class Topic(NamedTuple):
    names: list[str]
    near: list[str]  # names of the lessons that help meanwhile


# Commas part the names of one topic, and semicolons part topics. After ">" comes what is near to
# them all. An indented line continues the last.
_TOPICS = """
median, middle value; mode, most frequent value, most common value; range > each column
quartiles, interquartile range, IQR, five-number summary, Q1, Q3 > each column
histogram, frequency distribution, class width; bar chart, bar graph > each column
box plot, box and whisker, whisker; outliers, outlier fences; stem-and-leaf, stem plot; dot plot
ogive, cumulative frequency; grouped data, grouped frequency; percentile rank; pie chart
descriptive statistics, summary statistics, central tendency, describe data > spread, each column
weighted mean, weighted average; geometric mean; harmonic mean; trimmed mean > spread
coefficient of variation; mean absolute deviation > spread
scatter plot, scatter diagram, scatter graph, scattergram > least squares
correlation, correlation coefficient, Pearson r; correlation matrix; Spearman, rank correlation;
    Kendall > Pearson correlation, regression
covariance > bivariate normal
sample size, how large a sample, how big a sample > margin of error
statistical power, power, power analysis > hypothesis tests
type I and type II errors, type II error, type error > hypothesis tests
effect size, Cohen’s d > two means
choosing a test > hypothesis tests
bootstrap, resampling; jackknife > sampling distributions
randomisation test, permutation test; Mann-Whitney, rank sum; nonparametric > two means
Wilcoxon, signed rank; sign test > paired
Kruskal-Wallis; Friedman test; Tukey; Bonferroni; post hoc, multiple comparisons > ANOVA
two-way ANOVA, two-factor ANOVA, factorial ANOVA; repeated measures; randomised block; ANCOVA;
    MANOVA > ANOVA, regression
Fisher’s exact test, Fisher exact; McNemar > test of independence
exact binomial test, binomial test > one proportion, binomial
normality test, normality, test for normality, Shapiro-Wilk; Anderson-Darling;
    Kolmogorov-Smirnov > Q-Q plot
test of variances, two variances; Levene; Bartlett; confidence interval for a variance,
    confidence interval for a standard deviation > F table, chi-square table
odds ratio; relative risk, risk ratio > two proportions
sampling methods, stratified sampling, cluster sampling, systematic sampling
experimental design; meta-analysis; control charts; Simpson’s paradox; game theory
stepwise regression, stepwise, forward selection, backward elimination > regression
combinations, binomial coefficient, how many ways, number of ways, combinatorics, counting principle
permutations, arrangements, arrange, arranged, anagrams; factorial; birthday problem, birthday
sample space, two dice, sum of dice, pair of dice; poker, full house; Venn diagram, Venn
probability rules, addition rule, multiplication rule, complement rule, mutually exclusive, union,
    intersection, disjoint, independent events; inclusion and exclusion > joint probability
tree diagram, probability tree > total probability
expected value, expectation, expected winnings; discrete random variable,
    continuous random variable, variance of a random variable
sum of random variables, linear combination of random variables, convolution
joint density, joint pdf > joint distribution, bivariate normal
moment generating function, MGF; Chebyshev’s inequality, Chebyshev; Markov’s inequality
Dirichlet > beta, multinomial
noncentral; studentised range; truncated; Monte Carlo; MCMC, Gibbs sampling, Metropolis
hidden Markov models, hidden Markov, HMM, Viterbi; queueing theory, queueing > Markov chains
Gram-Schmidt, orthonormal basis, orthogonalise; projection > QR
Cramer’s rule, Cramer; adjugate, adjoint > determinant, inverse
Jordan form, Jordan normal form, Jordan canonical form; matrix exponential, expm;
    quadratic forms > eigenvalues
pseudoinverse, Moore-Penrose > SVD
column space, row space, subspace; span; basis; vector space; change of basis > row reduction
dot product, inner product; angle between vectors > cosine similarity
cross product
logistic regression, logit, binary outcome; probit > regression, naive Bayes
mixed effects, multilevel > regression
Poisson regression; generalised linear model, GLM; ridge, lasso, regularisation > regression
cross-validation, k-fold; train test split, holdout; overfitting, bias variance; ROC curve, ROC, AUC
confusion matrix, precision and recall, F1 > sensitivity
principal components, PCA, dimensionality reduction, scree plot; factor analysis > SVD
hierarchical clustering, dendrogram, agglomerative, linkage; DBSCAN; Gaussian mixture,
    EM algorithm, expectation maximisation > k-means
random forests, bagging; boosting, XGBoost; regression tree > decision tree
neural networks, deep learning, perceptron, backpropagation; support vector machines, SVM
FP-growth > association rules
seasonality, seasonal; ARIMA; autocorrelation; exponential smoothing, Holt-Winters > time series
survival analysis, Kaplan-Meier; Cox regression > Weibull
bisection; secant method; fixed-point iteration > Newton-Raphson
integer programming; knapsack > linear programming
calculus; integral, integration, integrate; derivative; differential equations; Taylor series;
    sorting algorithms; shortest paths; Laplace transform; Fourier; quadratic equations
prime numbers, prime factors, prime factorisation
"""


def _topics(line: str) -> list[Topic]:
    topics, _, near = line.partition(" > ")
    return [
        Topic(each.split(", "), near.split(", ") if near else []) for each in topics.split("; ")
    ]


TOPICS = [
    topic for line in _TOPICS.replace("\n    ", " ").strip().splitlines() for topic in _topics(line)
]
