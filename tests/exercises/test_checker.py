import random
import sys
import threading

import numpy as np
import pytest
import right_answers

import kmeans_teach as kt
from kmeans_teach.exercises import trial
from kmeans_teach.exercises.checker import EXERCISES


@pytest.mark.parametrize("answer", right_answers.ALL)
def test_a_right_answer_passes_and_runs_in_the_loop(answer, sepals):
    feedback = kt.check(answer)
    assert feedback, feedback
    assert kt.kmeans(sepals, random_state=0, **{feedback.step: answer}).inertia < 60


@pytest.mark.parametrize("name", EXERCISES)
def test_every_exercise_accepts_its_answer_and_refuses_a_constant(name):
    assert kt.check(EXERCISES[name].answer, name)
    assert not kt.check(lambda *_: 1, name)


def test_plusplus_is_a_fair_init_but_a_plain_draw_is_no_plusplus():
    def by_distance(points, n_cluster, random_state):
        rng = np.random.default_rng(random_state)
        chosen = [rng.choice(points)]
        while len(chosen) < n_cluster:
            nearest = np.linalg.norm(points[:, None] - np.array(chosen), axis=2).min(axis=1)
            chosen.append(rng.choice(points, p=nearest / nearest.sum()))
        return chosen

    assert kt.check(kt.init_plusplus, "init")
    assert not kt.check(kt.init, "init_plusplus")
    assert "squared distance" in kt.check(by_distance, "init_plusplus").message


def test_the_step_is_read_from_the_name():
    def hasConverged(old, new):
        return kt.converged(old, new)

    assert kt.check(hasConverged).step == "converged"
    with pytest.raises(ValueError, match="does not tell which step"):
        kt.check(lambda old, new: True)


def test_a_failure_shows_a_small_whole_case_that_is_the_same_every_time():
    def assign(points, centroids):
        return np.abs(points[:, None] - centroids).sum(axis=2).argmin(axis=1)

    feedback = kt.check(assign)
    case = feedback.counterexample
    points, centroids = case.arguments.values()
    assert (points.shape, centroids.shape) == ((1, 2), (2, 2))
    assert set(np.abs([*points.ravel(), *centroids.ravel()])) <= set(range(10))
    assert case.got == assign(points, centroids) != case.expected == kt.assign(points, centroids)
    assert "image/png" in feedback._repr_html_()
    assert repr(feedback) == repr(kt.check(assign))


def test_unfinished_functions_are_not_written_yet():
    def move(points, labels, centroids):
        raise NotImplementedError

    for function in move, lambda *_: None, lambda *_: ...:
        assert "not written yet" in kt.check(function, "move").message
    assert repr(kt.check_all(kt.assign, move)) == "Still to do: move."


def test_an_exception_is_shown_as_text_with_the_students_line():
    def assign(points, centroids):
        return np.zeros(int("<b>"))

    feedback = kt.check(assign)
    assert "ValueError" in feedback.message
    assert 'return np.zeros(int("<b>"))' in feedback.details
    assert "<b>" not in feedback._repr_html_()


def test_an_endless_loop_is_stopped(monkeypatch):
    def converged(old, new):
        while True:
            pass

    monkeypatch.setattr(trial, "PATIENCE_SECONDS", 0.2)
    assert "was stopped" in kt.check(converged).message


@pytest.mark.skipif(sys.version_info < (3, 11), reason="3.10 interrupts this only inside the try")
def test_an_endless_loop_is_stopped_even_if_it_swallows_exceptions(monkeypatch, capsys):
    def assign(points, centroids):
        while True:
            try:  # noqa: SIM105
                print("still here")
            except:  # noqa: E722
                pass

    monkeypatch.setattr(trial, "PATIENCE_SECONDS", 0.2)
    threads = threading.active_count()
    feedback = kt.check(assign)
    assert "was stopped" in feedback.message
    assert threading.active_count() == threads
    assert (capsys.readouterr().out, repr(feedback).count("still here\n")) == ("", 4)


OUTSIDE = np.zeros((2, 2))


@pytest.mark.parametrize(
    "step, function, words",
    [
        ("distance_between", lambda a, b: (a - b) ^ 2, "written **"),
        ("distance_between", lambda a, b: np.hypot(*(a - b)[:2]), "right on two columns"),
        ("nearest", lambda point, centroids: kt.assign([point], OUTSIDE)[0], "`OUTSIDE` from"),
        ("assign", lambda points, centroids: kt.assign(points, centroids)[:1], "inside the loop"),
        ("move", lambda p, labels, c: [kt.move(p, labels, c)[0], *c[1:]], "inside the loop"),
        ("init", lambda points, n_cluster, seed: np.arange(n_cluster), "row numbers"),
    ],
)
def test_a_common_slip_gets_a_question_but_no_name(step, function, words):
    feedback = kt.check(function, step)
    assert words in feedback.message
    assert feedback.mistake is None


def test_global_random_state_is_put_back():
    def init(points, n_cluster, random_state):
        random.seed(1)
        np.random.seed(1)  # noqa: NPY002
        raise SystemExit

    before = trial.global_random_state()
    assert not kt.check(init)
    assert trial.global_random_state() == before
