from statistics import fmean

import numpy as np
import pytest

from mathcore.prediction import SlopeOne

PAGE = "/lessons/slope-one"


def by_definition(grid, user, item, weighted):
    estimates, weights = [], []
    for other in np.flatnonzero(~np.isnan(grid[user])):
        gaps = grid[:, item] - grid[:, other]
        if len(gaps := gaps[~np.isnan(gaps)]):
            estimates.append(grid[user, other] + fmean(gaps))
            weights.append(len(gaps) if weighted else 1)
    return fmean(estimates, weights) if estimates else None


def model_of(grid):
    users, items = np.nonzero(~np.isnan(grid))
    return SlopeOne(users, items, grid[users, items])


@pytest.mark.parametrize("scheme", ["weighted", "plain"])
@pytest.mark.parametrize(("shape", "share"), [((6, 5), 0.5), ((30, 20), 0.1), ((400, 80), 0.04)])
def test_random_ratings_agree_with_the_definition(scheme, shape, share):
    rng = np.random.default_rng(shape)
    grid = np.where(rng.random(shape) < share, rng.integers(-4, 11, shape) / 2, np.nan)
    model = model_of(grid)
    for user in model.users[:5]:
        unrated = [item for item in model.items if np.isnan(grid[user, item])]
        wanted = {item: by_definition(grid, user, item, scheme == "weighted") for item in unrated}
        assert model.predict(user, scheme) == pytest.approx(wanted)


def test_it_beats_each_items_mean_on_held_out_ratings():
    rng = np.random.default_rng(1)
    truth = rng.normal(size=(60, 1)) + rng.normal(size=30) + rng.normal(0, 0.3, (60, 30))
    grid = np.where(rng.random(truth.shape) < 0.4, truth, np.nan)
    model, means = model_of(grid), np.nanmean(grid, axis=0)
    errors = [
        (rating - truth[user, item], means[item] - truth[user, item])
        for user in model.users
        for item, rating in model.predict(user).items()
    ]
    ours, plain = np.square(errors).mean(axis=0)
    assert ours < plain / 4


@pytest.mark.parametrize(
    ("data", "user"),
    [
        ("who,x,y,z\nA,5,3,2\nB,3,4,\nC,,2,5", "c"),
        ("x,y,z,w,v\n5,3,2,1,1\n5,6,,,\n,2,5,,", "3"),
        ("who,what,r\nA,x,5\nA,y,3\nA,z,2\nB,x,3\nB,y,4\nC,y,1\nC,y,3\nC,z,5", "C"),
    ],
)
def test_each_layout_gives_the_worked_answer(ask, data, user):
    answer = ask(PAGE, data=data, user=user)["answer"]
    predicted = dict(zip(answer["items"], answer["predictions"], strict=True))
    assert predicted["x"] == pytest.approx((2 * (2 + 0.5) + 1 * (5 + 3)) / 3)
    x, y = map(answer["compared"].index, "xy")
    assert (answer["differences"][x][y], answer["counts"][x][y]) == (0.5, 2)


@pytest.mark.parametrize("data", ["who,x,y\nA,1,2\nB,3,4", "who,x,y\nA,1,\nB,,4"])
def test_nothing_to_predict_is_an_outcome(ask, client, data):
    assert ask(PAGE, data=data)["outcome"] == "undefined"
    assert client.get(PAGE, query_string={"data": data}).status_code == 200


def test_bad_input_is_named(refused):
    data = "who,x,y\nAnn,1,\nBo,3,4"
    assert "“Ann”" in refused(PAGE, data=data, user="Anne")["user"]
    assert "has rated" in refused(PAGE, data=data, item="x")["item"]
    assert "too few" in refused(PAGE, data="a,b\nx,1\ny,2", layout="long")["table"]
