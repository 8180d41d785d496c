"""The player's Python side."""

import numpy as np
import pytest

import kmeans_teach as kt


def start_of(player):
    return player.run.history[0].centroids


def test_it_takes_the_arguments_of_kmeans(sepals):
    arguments = {"n_cluster": 4, "max_iter": 5, "random_state": 2, "init": "farthest"}
    assert kt.explore(sepals, **arguments).run.inertia == kt.kmeans(sepals, **arguments).inertia
    with pytest.raises(ValueError, match="init is 'best'"):
        kt.explore(sepals, init="best")


def test_a_run_is_shown_as_it_is_and_max_iter_keeps_its_start(traced_run):
    player = kt.explore(traced_run)
    assert player.run is traced_run
    player.max_iter.value = 2
    assert player.run.n_iter == 2
    assert np.array_equal(start_of(player), traced_run.history[0].centroids)
    player.n_cluster.value = 5
    assert (len(player.run.centroids), player.start.value) == (5, "k-means++")
    assert len(kt.explore(traced_run, 4).run.centroids) == 4


def test_every_example_and_start_method_runs():
    player = kt.explore(random_state=0)
    seen = set()
    for example in list(player.examples.options):
        player.examples.value = example
        for method in list(player.start.options):
            player.start.value = method
            assert player.run.converged
        seen.add(player.run.points.tobytes())
    assert len(seen) == len(player.examples.options)


def test_a_new_start_differs(sepals):
    player = kt.explore(sepals, random_state=0)
    before = start_of(player)
    player.new_start.click()
    assert not np.array_equal(start_of(player), before)


def test_an_impossible_setting_is_explained_and_the_last_run_stays():
    player = kt.explore([1, 2, 3], 2)
    player.n_cluster.value = 4
    assert "only 3 distinct" in player.view.film["error"]
    assert len(player.run.centroids) == 2
    player.n_cluster.value = 3
    assert player.view.film["error"] is None


def test_an_init_that_raises_leaves_the_other_starts_usable(sepals):
    player = kt.explore(sepals, init=lambda *_: 1 / 0)
    assert player.run is None
    assert "image/png" in player._repr_mimebundle_()
    player.start.value = "random"
    assert player.run.converged


def test_diagnose_speaks_of_the_run_on_show(sepals):
    player = kt.explore(sepals, max_iter=1, random_state=0)
    player.diagnose.click()
    assert "stopped_early" in player.findings.value
    player.max_iter.value = 50
    assert player.findings.value == ""


def test_a_million_points_make_a_small_page(tmp_path):
    points = np.random.default_rng(0).normal(size=(1_000_000, 2))
    kt.save_html(kt.kmeans(points, 3, max_iter=5, random_state=0), tmp_path / "page.html")
    page = (tmp_path / "page.html").read_text(encoding="utf-8")
    assert len(page) < 200_000
    assert "5,000 of the 1,000,000" in page
