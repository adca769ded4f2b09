import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn.cluster import KMeans
from sklearn.datasets import make_blobs
from sklearn.metrics import adjusted_rand_score, silhouette_score
from sklearn.preprocessing import StandardScaler

from mathcore.errors import InputError
from mathcore.learning.elbow import choose_k, silhouette
from mathcore.learning.kmeans import cluster
from mathcore.worked import run


@pytest.mark.parametrize("seed", range(12))
def test_agrees_with_scikit_learn(seed):
    chance = np.random.default_rng(seed)
    points, k = chance.normal(size=(5000 if seed == 0 else 300, 1 + seed % 5)), 2 + seed % 6
    oracle = KMeans(k, init=points[:k], n_init=1, tol=0).fit(points)
    found = cluster(points, centres=points[:k])
    assert (found.labels == oracle.labels_).all()
    assert found.centres == pytest.approx(oracle.cluster_centers_)
    assert found.squared_error == pytest.approx(oracle.inertia_)
    some, labels = points[:300], np.append(found.labels[:299], 99)
    assert silhouette(cdist(some, some), labels) == pytest.approx(silhouette_score(some, labels))


def test_scaled_centres_come_back_in_the_datas_units():
    points = np.random.default_rng(1).normal(size=(80, 2)) * [1, 1000]
    scaler = StandardScaler().fit(points)
    oracle = KMeans(3, init=scaler.transform(points[:3]), tol=0).fit(scaler.transform(points))
    found = cluster(points, centres=points[:3], scale="standard")
    assert found.centres == pytest.approx(scaler.inverse_transform(oracle.cluster_centers_))


def test_a_seed_repeats_and_finds_the_planted_groups():
    points, truth = make_blobs(400, centers=[[0, 0], [9, 0], [0, 9], [9, 9]], random_state=0)
    found = cluster(points, 4, seed=7)
    assert (found.centres == cluster(points, 4, seed=7).centres).all()
    assert adjusted_rand_score(truth, found.labels) > 0.98
    assert choose_k(points, found).best_k == 4


def test_spread_out_starts_beat_random_ones():
    points, _ = make_blobs(200, centers=10, cluster_std=0.2, random_state=1)

    def total(init):
        return sum(
            cluster(points, 10, init=init, starts=1, seed=s).squared_error for s in range(20)
        )

    assert total("k-means++") < total("random") / 2


def test_empty_clusters_are_refilled():
    found = cluster([[0], [1], [5], [9]], centres=[[0], [100], [200]])
    assert found.converged
    assert found.sizes.all()


@pytest.mark.parametrize("limit", [{"rounds": 2}, {"budget": 1}])
def test_stopping_early_is_an_outcome(limit):
    points = np.random.default_rng(0).normal(size=(500, 2))
    worked = run(cluster.worked(points, 6, **limit))
    found = worked.answer
    assert worked.outcome == "not-converged"
    assert found.squared_error == pytest.approx(((points - found.centres[found.labels]) ** 2).sum())


@pytest.mark.parametrize("setting", [{"starts": "3"}, {"rounds": "3"}, {"names": None}])
def test_a_setting_with_one_meaning_is_taken(setting):
    assert sorted(cluster([[0], [2], [10]], 2, **setting).centres.ravel()) == [1, 10]


@pytest.mark.parametrize("budget", ["3", None, [3]])
def test_a_budget_must_be_a_number(budget):
    with pytest.raises(InputError, match="budget: Give a number"):
        cluster([[0], [2], [10]], budget=budget)
