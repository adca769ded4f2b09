import numpy as np
import pytest
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, MinMaxScaler, StandardScaler

from mathcore import InputError
from mathcore.learning import knn
from mathcore.learning.nearest import nearest

PAGE = "/lessons/knn"
SIX = "1 3 a; 1 4 a; 2 4 a; 3 1 b; 4 1 b; 4 2 b"
SCALERS = {"none": FunctionTransformer, "standard": StandardScaler, "range": MinMaxScaler}


@pytest.mark.parametrize("query", [{"points": SIX, "at": "3 2"}, {"points": f"{SIX}; (3, 2) ?"}])
def test_the_textbook_point(ask, query):
    answer = ask(PAGE, k="3", **query)["answer"]
    assert (answer["class"], answer["neighbours"]) == ("b", [4, 6, 5])
    assert answer["distances"] == pytest.approx([1, 1, 1.41421356])
    assert answer["votes"] == {"a": 0, "b": 3}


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


def test_a_tied_vote_goes_to_the_nearer_row(ask):
    result = ask(PAGE, points="0 0 a; 3 0 b; 2 0 ?", k="2")
    assert result["answer"]["class"] == "b"
    assert "tied" in result["steps"][2]["text"]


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


def test_table_rows_without_a_class_are_classified(ask):
    data = "u,v,kind\n1,1,p\n,2,p\n1,2,p\n8,9,q\n9,9,q\n2,1,\n9,7,"
    result = ask(PAGE, data=data, k="1")
    assert (result["answer"]["predicted"], result["answer"]["neighbours"]) == (["p", "q"], [5])
    assert any("left out" in notice for notice in result["notices"])


@pytest.mark.parametrize(
    ("query", "field"),
    [
        ({"points": SIX, "k": "7"}, "k"),
        ({"points": SIX, "at": "1 2 3"}, "at"),
        ({"points": "1 2 a; 1 x a"}, "points"),
        ({"points": "1,500 2,500 a"}, "points"),
        ({"points": "1 2; 3 4"}, "points"),
        ({"points": "1e200 1 a", "k": "1"}, "points"),
        ({"points": "1 1 a;" * 501}, "points"),
        ({"k": "1"}, "points"),
        ({"data": "sky,play\nsun,yes\nsun,no\nrain,no"}, "table"),
    ],
)
def test_bad_input(refused, query, field):
    assert field in refused(PAGE, **query)


def test_labels_must_match_the_rows():
    with pytest.raises(InputError, match="labels"):
        knn.classify([[1], [2]], ["a"], [[0]], k=1)
