import tracemalloc

import numpy as np
import planted
import pytest
from sklearn.metrics import calinski_harabasz_score

import kmeans_teach as kt


@pytest.mark.parametrize("k, d", [(2, 12), (3, 2), (7, 5), (14, 2)])
def test_the_true_k_is_named(k, d):
    points, labels = planted.clear_clusters(np.random.default_rng(k), k, d)
    choice = kt.choose_k(points, k + 4, random_state=0)
    assert choice.best == k
    assert choice.table.index.tolist() == list(range(1, k + 5))
    expected = calinski_harabasz_score(points, labels)
    assert choice.table["calinski_harabasz"][k] == pytest.approx(expected, rel=0.01)


@pytest.mark.parametrize("kind", ["uniform", "round", "tilted"])
@pytest.mark.parametrize("d", [2, 6])
def test_no_clusters_gives_one(kind, d):
    assert kt.choose_k(planted.no_clusters(np.random.default_rng(d), kind, d), 8, 0).best == 1


def test_the_silhouette_of_two_pairs():
    table = kt.choose_k([0, 1, 10, 11], random_state=0).table
    assert table["silhouette"][2] == pytest.approx(0.899749, abs=1e-6)


def test_doubts_are_spoken():
    pairs = np.random.default_rng(0).normal(np.repeat([0, 10, 200, 210], 60))
    assert "disagree" in repr(kt.choose_k(pairs, random_state=0))
    choice = kt.choose_k(pairs, max_k=4, random_state=0)
    assert "largest k tried" in repr(choice)
    assert "image/png" in choice._repr_html_()


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("points, best", [([3], 1), ([3] * 9, 1), ([1, 2], 1), ([1, 5, 9] * 20, 3)])
def test_few_distinct_points(points, best):
    choice = kt.choose_k(points, random_state=0)
    assert choice.best == best
    assert f"k = {best}" in choice._repr_html_()


def test_many_rows_need_no_table_of_all_pairs():
    points = kt.datasets.blobs(100_000, 3)[["x", "y"]]
    tracemalloc.start()
    choice = kt.choose_k(points, 4, random_state=0)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (choice.best, peak < 300e6) == (3, True)
    assert choice.table["inertia"][3] == pytest.approx(2 * 100_000, rel=0.02)
