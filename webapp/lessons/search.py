"""Finding a page: by name or synonym, or by following a course."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cache
from typing import Any, TypeAlias

from webapp.lessons import catalogue
from webapp.lessons.lesson import Lesson
from webapp.practice.topics import TOPICS


@dataclass(frozen=True)
class Page:
    """Something to find that is not a lesson."""

    path: str
    title: str
    summary: str
    intro: str = ""
    slug = ""

    @property
    def name(self) -> str:
        return self.title


Findable: TypeAlias = Lesson[Any] | Page
_Entry: TypeAlias = tuple[list[list[str]], dict[str, int]]  # its names, and each word's weight

COURSES = {
    "A first course in probability": "customers bayes binomial poisson normal "
    "sampling-distribution hypothesis-tests markov-chain",
    "Linear algebra": "plane solve det inverse lu qr eig svd least-squares",
    "Data mining": "spread distances customers-information customers-tree knn k-means "
    "association-rules slope-one nmf",
}

SYNONYMS = {
    "annealing": "hill climbing, random search, scheduling, assignment, graph drawing",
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
_PRACTICE = "exercises, homework, quiz, worksheet, sheet, questions, word problems, revision, exam"
_OTHER_PAGES = {
    Page("/practice", "Practice", "Word problems with your own numbers, checked on the spot."): (
        _PRACTICE
    ),
    Page("/practice#pack", "A pack for a class", "A sheet for each student, and the answers."): (
        "teacher, answer key, Moodle, print, practice sheets, homework, worksheet"
    ),
    Page("/tables", "Upload a table", "Bring your own data as a file, or paste its cells."): (
        "upload, import, CSV, TSV, Excel, xlsx, spreadsheet, Parquet, my data, my tables, dataset"
    ),
    Page("/account", "Your account", "Sign in, change your password or make a token."): (
        "sign in, log in, login, sign out, API token"
    ),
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


def _entry(page: Findable, synonyms: str = "") -> _Entry:
    names = [page.name, page.slug, *synonyms.split(",")]
    texts = (page.intro, page.summary, " ".join(names), page.title)
    weights = {word: 3**rank for rank, text in enumerate(texts) for word in _words(text)}
    return list(map(_words, names)), weights


@cache
def _index() -> dict[Findable, _Entry]:
    index: dict[Findable, _Entry] = {
        lesson: _entry(lesson, SYNONYMS.get(lesson.slug, "")) for lesson in catalogue.lessons()
    }
    for page, synonyms in _OTHER_PAGES.items():
        index[page] = _entry(page, synonyms)
    for topic in TOPICS.values():
        page = Page(f"/practice/{topic.slug}", f"Practice: {topic.title}", topic.summary, _PRACTICE)
        index[page] = _entry(page)
    return index


def search(text: str, tables: Iterable[Page] = ()) -> list[Findable]:
    """The pages and `tables` that use every word, best first.

    A word may be cut short or a little misspelt.
    """
    index = _index() | {table: _entry(table) for table in tables}
    typed = _words(text[:200])[:_MOST_WORDS]
    words = [word for word in typed if word not in _FILLER] or typed
    vocabulary = {word for _, weights in index.values() for word in weights}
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
    for page, (names, weights) in index.items():
        found = [max((weights.get(word, 0) for word in each), default=0) for each in readings]
        if found and all(found):
            scores[page] = sum(found) + 100 * (typed in names or words in names)
    return sorted(scores, key=scores.__getitem__, reverse=True)
