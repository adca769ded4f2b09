"""Lessons on nearness: measuring it, and classifying, clustering and factorising by it."""

from webapp.pages.learning.distances import Distances
from webapp.pages.learning.kmeans import KMeans
from webapp.pages.learning.knn import NearestNeighbours
from webapp.pages.learning.nmf import Factorisation
from webapp.pages.learning.spread import SpreadLesson

LESSONS = [SpreadLesson(), Distances(), NearestNeighbours(), KMeans(), Factorisation()]
