"""Pearson's, Spearman's and Kendall's correlation, of two columns or of many."""

from mathcore.correlation.matrix import CorrelationMatrix, correlation_matrix
from mathcore.correlation.pair import Correlation, correlation

__all__ = ["Correlation", "CorrelationMatrix", "correlation", "correlation_matrix"]
