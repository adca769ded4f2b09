import pytest

PAGE = "/lessons/nmf"


@pytest.mark.parametrize(
    ("query", "field"),
    [
        ({"v": "1 -2; 3 4"}, "v"),
        ({"v": "0 0; 0 0"}, "v"),
        ({"v": "1 2; 3 4", "rank": "3"}, "rank"),
        ({"data": "p,q\n1,-2\n3,4"}, "table"),
        ({"rank": "1"}, "v"),
    ],
)
def test_bad_input(refused, query, field):
    assert field in refused(PAGE, **query)
