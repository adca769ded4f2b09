import numpy as np
import pytest
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, MinMaxScaler, StandardScaler

from mathcore import InputError
from mathcore.learning import knn
from mathcore.learning.nearest import nearest

SCALERS = {"none": FunctionTransformer, "standard": StandardScaler, "range": MinMaxScaler}


@pytest.mark.parametrize("columns", [1, 3, 12])
@pytest.mark.parametrize("metric", ["euclidean", "manhattan"])
@pytest.mark.parametrize("weights", ["equal", "distance"])
@pytest.mark.parametrize("scale", SCALERS)
def test_agrees_with_scikit_learn(columns, metric, weights, scale):
    chance = np.random.default_rng(columns)
    points, at = chance.normal(size=(2, 600, columns)) * chance.uniform(1, 9, columns)
    at, labels = np.vstack([at[:40], points[:1]]), chance.integers(2, size=600)
    oracle = KNeighborsClassifier(
        5, metric=metric, weights=weights.replace("equal", "uniform"), algorithm="ball_tree"
    )
    oracle = make_pipeline(SCALERS[scale](), oracle).fit(points, labels)
    found = knn.classify(points, labels, at, k=5, metric=metric, weights=weights, scale=scale)
    assert found.predicted == oracle.predict(at).tolist()
    shares = found.votes / found.votes.sum(axis=1, keepdims=True)
    assert shares == pytest.approx(oracle.predict_proba(at))


@pytest.mark.parametrize("columns", [2, 10])
@pytest.mark.parametrize("count", [1, 30])
@pytest.mark.parametrize(("metric", "power"), [("euclidean", 2), ("manhattan", 1)])
def test_tied_rows_come_in_order_despite_rounding(columns, count, metric, power):
    chance = np.random.default_rng(count)
    points, at = chance.integers(5, size=(900, columns)), chance.integers(5, size=(count, columns))
    exact = (abs(at[:, None] - points) ** power).sum(axis=2)
    _, rows = nearest(points / 10 + 7, at / 10 + 7, 7, metric)
    assert (rows == exact.argsort(kind="stable")[:, :7]).all()


def test_a_far_outlier_does_not_blur_near_rows():
    points = np.random.default_rng(0).normal(size=(300, 12))
    points[0] = 1e12
    exact = ((points[1:9, None] - points) ** 2).sum(axis=2).argsort()[:, :4]
    assert (nearest(points, points[1:9], 4, "euclidean")[1] == exact).all()


def test_held_out_accuracy_is_right_repeats_and_beats_chance():
    chance = np.random.default_rng(5)
    labels = chance.integers(2, size=200)
    points = (chance.normal(size=(200, 2)) + 2 * labels[:, None]) * [1, 100]
    model = knn.Classifier.of(points, labels, scale="standard")
    test = knn.validate(model, 0.3, seed=4)
    hidden, kept = np.split(np.random.default_rng(4).permutation(200), [60])
    for k in (1, 7, 25):
        oracle = make_pipeline(StandardScaler(), KNeighborsClassifier(k))
        oracle.fit(points[kept], labels[kept])
        assert test.by_k[k - 1] == oracle.score(points[hidden], labels[hidden])
    assert min(test.by_k) > test.baseline + 0.2
    assert test == knn.validate(model, 0.3, seed=4)


def test_regions_split_halfway():
    grid = knn.Classifier.of([[0, 0], [0, 2]], ["low", "up"], k=1).regions((-1, 1), (0, 2))
    assert ((np.arange(len(grid)) >= len(grid) / 2) == grid.T).all()


def test_labels_must_match_the_rows():
    with pytest.raises(InputError, match="labels"):
        knn.classify([[1], [2]], ["a"], [[0]], k=1)
