"""Finding a page: by name or synonym, or by following a course."""

import re
import unicodedata
from difflib import get_close_matches
from functools import cache
from typing import Any

from webapp import catalogue
from webapp.lesson import Lesson

COURSES = {
    "A first course in probability": "customers bayes binomial poisson normal "
    "sampling-distribution hypothesis-tests markov-chain",
    "Linear algebra": "plane solve det inverse lu qr eig svd least-squares",
    "Data mining": "spread distances customers-information customers-tree knn k-means "
    "association-rules slope-one nmf",
}

SYNONYMS = {
    "association-rules": "apriori, market basket, frequent itemsets, support, confidence, lift",
    "bayes": "Bayes theorem, prior, posterior, base rate, false positive, sensitivity",
    "bernoulli": "coin flip, coin toss",
    "binomial": "coin flips, successes, continuity correction, normal approximation",
    "cauchy": "Lorentz",
    "chi-square": "chi squared, chi2, χ²",
    "cholesky": "positive definite, matrix square root",
    "conjugate-gradient": "sparse, steepest descent, iterative solver, fill-in, preconditioner",
    "customers": "conditional probability, joint probability, SQL",
    "customers-cross": "contingency table, crosstab, pivot table, two-way table",
    "customers-information": "entropy, information gain, mutual information",
    "customers-tree": "ID3, CART, classification tree",
    "discrete-uniform": "die, dice",
    "distances": "Euclidean, Manhattan, cosine similarity, correlation, Jaccard, Tanimoto",
    "eig": "eigenvalues, eigenvectors, characteristic polynomial, diagonalise",
    "f": "Fisher, Snedecor, variance ratio",
    "fit-distribution": "MLE, maximum likelihood, AIC, Q-Q plot, qq plot, histogram",
    "genetic-programming": "symbolic regression, evolution, genetic algorithm",
    "gumbel": "extreme value",
    "hypergeometric": "without replacement, urn, lottery",
    "hypothesis-tests": "t test, z test, ANOVA, p-value, significance, confidence interval, "
    "chi-square test, A/B test, Welch, paired",
    "k-means": "clustering, centroids, elbow, silhouette, kmeans",
    "knn": "nearest neighbours, nearest neighbors, classification",
    "laplace": "double exponential",
    "least-squares": "line of best fit",
    "linear-programming": "LP, simplex, shadow prices, optimization",
    "lu": "Gaussian elimination, factorization",
    "markov-chain": "transition matrix, steady state, stationary distribution, random walk",
    "minimise": "minimize, gradient descent, optimization, trust region",
    "negative-binomial": "Pascal",
    "newton-root": "Newton-Raphson, root finding, derivative, tangent",
    "nmf": "non-negative matrix factorization, topics",
    "normal": "bell curve, Gaussian, z-score, standard normal",
    "pareto": "power law, 80/20",
    "qr": "Householder, Gram-Schmidt, orthogonal",
    "regression": "OLS, ordinary least squares, linear model, lm, R squared, multiple regression",
    "rref": "echelon form, Gauss-Jordan, row reduction",
    "sampling-distribution": "central limit theorem, CLT, standard error, coverage",
    "slope-one": "recommender, collaborative filtering, ratings",
    "solve": "simultaneous equations, linear system",
    "spread": "mean, average, variance, standard deviation, Gini impurity, entropy",
    "statistical-tables": "z table, t table, critical values",
    "structural-model": "SEM, path analysis, DAG, causal, simulation",
    "svd": "singular values, PCA",
    "t": "Student",
    "trend": "forecast, time series, moving average, growth",
    "uniform": "rectangular, flat",
    "weibull": "reliability, lifetime, survival",
    "zarthan": "normal equations, ANOVA table",
}
_FILLER = {"a", "an", "the", "of", "to", "how", "what", "is", "distribution", "calculator"}
_MOST_WORDS = 12


def courses() -> dict[str, list[Lesson[Any]]]:
    by_slug = {lesson.slug: lesson for lesson in catalogue.lessons()}
    return {
        title: [by_slug[slug] for slug in slugs.split() if slug in by_slug]
        for title, slugs in COURSES.items()
    }


def _words(text: str) -> list[str]:
    """Lower-case words without accents or a plural s."""
    words = re.findall(
        r"[^\W_]+", re.sub("[\u0300-\u036f'’]", "", unicodedata.normalize("NFKD", text.casefold()))
    )
    return [word[:-1] if len(word) > 3 and word.endswith("s") else word for word in words]


@cache
def _index() -> dict[Lesson[Any], tuple[list[list[str]], dict[str, int]]]:
    """Each lesson's names, and the weight of each word that it uses."""
    index = {}
    for lesson in catalogue.lessons():
        names = [lesson.name, lesson.slug, *SYNONYMS.get(lesson.slug, "").split(",")]
        texts = (lesson.intro, lesson.summary, " ".join(names), lesson.title)
        weights = {word: 3**rank for rank, text in enumerate(texts) for word in _words(text)}
        index[lesson] = list(map(_words, names)), weights
    return index


def search(text: str) -> list[Lesson[Any]]:
    """The lessons that use every word, best first. A word may be cut short or a little misspelt."""
    typed = _words(text[:200])[:_MOST_WORDS]
    words = [word for word in typed if word not in _FILLER] or typed
    vocabulary = {word for _, weights in _index().values() for word in weights}
    readings = [
        [
            known
            for known in vocabulary
            if known == word or (len(word) > 2 and known.startswith(word))
        ]
        or get_close_matches(word, vocabulary, cutoff=0.8)
        for word in words
    ]
    scores = {}
    for lesson, (names, weights) in _index().items():
        found = [max((weights.get(word, 0) for word in each), default=0) for each in readings]
        if found and all(found):
            scores[lesson] = sum(found) + 100 * (typed in names or words in names)
    return sorted(scores, key=scores.__getitem__, reverse=True)
