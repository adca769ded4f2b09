from statistics import fmean

import numpy as np
import pytest

from mathcore.prediction import SlopeOne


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
