import numpy as np
import pytest

import kmeans_teach as kt

ROW_STARTS = [kt.init, kt.init_plusplus, kt.init_farthest]
ALL_STARTS = [*ROW_STARTS, kt.init_partition]


@pytest.mark.parametrize("start", ROW_STARTS)
def test_repeated_rows_are_drawn_once(start):
    for seed in range(20):
        assert sorted(start([1] * 30 + [5, 9], 3, seed).ravel()) == [1, 5, 9]


@pytest.mark.parametrize("start", ALL_STARTS)
def test_the_seed_alone_decides_the_start(start, sepals):
    assert np.array_equal(start(sepals, 4, 1), start(sepals, 4, 1))
    assert not np.array_equal(start(sepals, 4, 1), start(sepals, 4, 2))


@pytest.mark.parametrize("start", ALL_STARTS)
@pytest.mark.parametrize("n_cluster", [0, 1.5, 3])
def test_an_impossible_n_cluster_is_named(start, n_cluster):
    with pytest.raises((ValueError, TypeError), match="n_cluster"):
        start([1, 1, 1, 5, 5], n_cluster)


def test_plusplus_weighs_by_squared_distance():
    draws = np.array([kt.init_plusplus([0, 1, 3], 2, seed).ravel() for seed in range(3000)])
    assert (draws[draws[:, 0] == 0, 1] == 3).mean() == pytest.approx(9 / 10, abs=0.03)


def test_farthest_takes_the_farthest_point():
    pairs = {tuple(kt.init_farthest([0, 1, 10], 2, seed).ravel()) for seed in range(30)}
    assert pairs == {(0, 10), (1, 10), (10, 0)}


def test_partition_starts_from_the_means_of_equal_hands():
    assert kt.init_partition(range(12), 3, 0).mean() == 5.5
