"""A step that turns to something new is pictured by that, and not by the step before."""

import pytest


@pytest.mark.parametrize(
    ("path", "title", "chart"),
    [
        ("/lessons/k-means", "Choose k", "elbow"),
        ("/lessons/knn", "Choose k by testing", "accuracy"),
        ("/lessons/association-rules", "Split each set into rules", "lift"),
    ],
)
def test_a_step_has_the_chart_that_it_speaks_of(client, path, title, chart):
    rows = "\n".join(f"{n % 7},{n % 5},{'ab'[n % 2]}" for n in range(40))
    query = {"data": f"x,y,class\n{rows}"} if "knn" in path else {}
    titles = [
        step["title"] for step in client.get(f"{path}.json", query_string=query).json["steps"]
    ]
    page = client.get(path, query_string=query | {"step": titles.index(title) + 1})
    assert f'id="chart-step-{chart}"' in page.text
