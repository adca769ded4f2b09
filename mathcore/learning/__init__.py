"""Nearest neighbours, clusters, non-negative factors, distances and spread."""

from mathcore.learning import spread
from mathcore.learning.distances import Comparison, compare
from mathcore.learning.elbow import Elbow, choose_k
from mathcore.learning.kmeans import Clusters, cluster
from mathcore.learning.knn import Classification, Classifier, classify
from mathcore.learning.nmf import Factors, factorise

__all__ = [
    "Classification",
    "Classifier",
    "Clusters",
    "Comparison",
    "Elbow",
    "Factors",
    "choose_k",
    "classify",
    "cluster",
    "compare",
    "factorise",
    "spread",
]
