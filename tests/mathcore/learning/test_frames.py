import pandas as pd
import polars as pl
import pytest

from mathcore import InputError
from mathcore.learning import choose_k, classify, cluster, compare, factorise
from mathcore.learning.spread import impurity, spread

PEOPLE = {"age": [20, 22, 60, 62], "pay": [1.0, 2.0, 9.0, 8.0]}
each_frame = pytest.mark.parametrize("frame", [pd.DataFrame, pl.DataFrame, dict])


@each_frame
def test_a_frame_names_the_columns_of_the_steps(frame):
    working = cluster.worked(frame(PEOPLE), centres=[[20, 1], [60, 9]])
    assert working.answer.centres.tolist() == [[21, 1.5], [61, 8.5]]
    assert working.steps[0].table.columns == ["Centre", "age", "pay"]


@each_frame
def test_new_points_are_matched_by_column_name(frame):
    known = frame(PEOPLE), iter("aabb")
    assert classify(*known, frame({"pay": [9], "age": [61]}), k=1).predicted == ["b"]
    with pytest.raises(InputError, match=r"at: .*“age”, “pay”"):
        classify(frame(PEOPLE), "aabb", frame({"pay": [9], "height": [61]}))


@pytest.mark.parametrize("labels", [["a", None], [1, float("nan")], pd.Series(["a", None])])
def test_a_missing_class_is_refused(labels):
    with pytest.raises(InputError, match="labels: Every row needs a class"):
        classify([[0], [1]], labels, [[0]], k=1)


def test_generators_and_series_are_read_once_and_in_order():
    assert spread(x for x in (1, 2, 6)).sample_variance == 7
    assert compare(pd.Series([0, 3], index=[1, 0]), pl.Series([4, 0])).euclidean == 5


def test_results_have_short_reprs():
    rows = [[n % 7, n % 11, n] for n in range(500)]
    results = cluster(rows), factorise(rows), classify(rows, range(500), rows), spread(range(500))
    assert max(len(repr(each)) for each in results) <= 300


def test_labels_are_matched_by_name():
    people = pd.DataFrame(PEOPLE, [*"abcd"])
    classes = {"d": "old", "c": "old", "b": "young", "a": "young"}
    for point in ({"pay": 9, "age": 59}, pd.Series({"pay": 9, "age": 59})):
        assert classify(people, classes, point, k=1).predicted == ["old"]
    assert compare({"tea": 1, "jam": 5}, {"jam": 1, "tea": 4}).euclidean == 5


@pytest.mark.parametrize(
    ("function", "arguments", "field"),
    [
        (classify, (pd.DataFrame(PEOPLE), pd.Series([*"yyoo"])[::-1], [[1, 2]]), "labels"),
        (classify, (PEOPLE, 3, [[1, 2]]), "labels"),
        (compare, (pd.Series([1, 2]), pd.Series([1, 2])[::-1]), "b"),
        (cluster, ({"x": pd.Series([1, 2]), "y": pd.Series([1, 2])[::-1]}, 2), "y"),
        (choose_k, (PEOPLE, "three"), "clusters"),
        (impurity, (pd.Series([*"aab"]).value_counts(),), "labels"),
        (impurity, (pd.DataFrame(PEOPLE),), "labels"),
        (impurity, (["a", None],), "labels"),
        (impurity, ({"a": 0.3, "b": 0.7},), "labels"),
    ],
)
def test_input_with_two_readings_or_none_is_refused(function, arguments, field):
    with pytest.raises(InputError) as error:
        function(*arguments)
    assert error.value.field == field
