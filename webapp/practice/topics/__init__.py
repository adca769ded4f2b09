"""The word problems, by topic. Each is built so that no draw can make it degenerate."""

from webapp.practice.topics.counts import BINOMIAL, POISSON
from webapp.practice.topics.evidence import CONDITIONAL, ENTROPY
from webapp.practice.topics.matrices import MATRICES
from webapp.practice.topics.measurements import NORMAL, QUANTILES
from webapp.practice.topics.regression import REGRESSION

TOPICS = {
    topic.slug: topic
    for topic in (NORMAL, BINOMIAL, POISSON, QUANTILES, MATRICES, REGRESSION, CONDITIONAL, ENTROPY)
}
