"""Programs that follow the first release's manual still run, as they were written."""

import re
from pathlib import Path

import pytest

import mathcore.learning

_, *PARTS = re.split(
    r"(?m)^## (\S+)\n", Path(__file__).with_name("released_examples.txt").read_text("utf-8")
)
PAGES = dict(zip(PARTS[::2], PARTS[1::2], strict=True))


@pytest.mark.parametrize("page", PAGES)
def test_a_page_of_examples_runs(page):
    names = {}
    for block in re.findall(r"^```python\n(.*?)^```", PAGES[page], re.S | re.M):
        exec(compile(block, page, "exec"), names)
    assert names.keys() > {"__builtins__"}


def test_the_calls_in_the_tables_of_the_page_on_learning():
    learning, points = mathcore.learning, [[0, 1], [0, 2], [5, 5], [9, 0]]
    assert learning.knn.classify(points, [*"aabb"], [[0, 0]], k=3).predicted == ["a"]
    assert sorted(learning.kmeans.cluster(points, 3, seed=1).sizes) == [1, 1, 2]
    assert learning.nmf.factorise(points, rank=2).h.shape == (2, 2)
    assert learning.distances.compare([1, 0], [0, 1]).cosine == 0
    assert learning.spread.spread([1, 3]).mean == 2
    assert learning.spread.gaussian_weighting([1, 3], 2, 1).mean == 2
    assert learning.spread.impurity("ab").entropy == 1
