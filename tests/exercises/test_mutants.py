"""Mutation testing: change a right answer in one place, and compare verdicts with an oracle.

The oracle shares no case or code with the checker.
"""

import ast
import copy
import inspect
import warnings
from collections import Counter

import numpy as np
import pytest
import right_answers as right
from scipy.spatial.distance import cdist

import kmeans_teach as kt

OPERATORS = {
    ast.Add: [ast.Sub, ast.Mult],
    ast.Sub: [ast.Add, ast.Mult],
    ast.Mult: [ast.Add, ast.Div],
    ast.Div: [ast.Mult, ast.FloorDiv],
    ast.Pow: [ast.Mult],
}
COMPARISONS = [ast.Lt, ast.LtE, ast.Gt, ast.GtE, ast.Eq, ast.NotEq]
NAMES = [
    {"sum", "max", "min", "mean", "prod"},
    {"argmin", "argmax"},
    {"all", "any"},
    {"sqrt", "abs", "floor"},
    {"copy", "view"},
]


def changes(node, variables):
    """Yield (field, value) for each small change to a node."""
    if isinstance(node, ast.BinOp | ast.AugAssign):
        yield from (("op", other()) for other in OPERATORS.get(type(node.op), []))
    elif isinstance(node, ast.Compare):
        yield from (("ops", [op()]) for op in COMPARISONS if not isinstance(node.ops[0], op))
    elif isinstance(node, ast.Constant) and isinstance(node.value, bool):
        yield "value", not node.value
    elif isinstance(node, ast.Constant) and isinstance(node.value, int | float):
        yield from (("value", node.value + step) for step in (1, -1))
    elif isinstance(node, ast.Attribute):
        yield from (
            ("attr", name)
            for names in NAMES
            if node.attr in names
            for name in sorted(names - {node.attr})
        )
    elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load) and node.id in variables:
        yield from (("id", name) for name in variables if name != node.id)
    elif isinstance(node, ast.Call) and node.keywords:
        yield "keywords", node.keywords[:-1]


def mutants(answer):
    tree = ast.parse(inspect.getsource(answer))
    for position, node in enumerate(ast.walk(tree)):
        for field, value in changes(node, list(inspect.signature(answer).parameters)[:3]):
            mutant, namespace = copy.deepcopy(tree), vars(right).copy()
            setattr(list(ast.walk(mutant))[position], field, value)
            exec(compile(mutant, "<mutant>", "exec"), namespace)
            yield ast.unparse(mutant), namespace[answer.__name__]


def init_is_right(init, rng):
    points = rng.normal(size=(6, 3))
    row_of = {tuple(point): row for row, point in enumerate(points)}

    def draw(k, seed):
        rows = [row_of[tuple(row)] for row in init(points.copy(), k, seed)]
        assert len(set(rows)) == len(rows) == k
        return rows

    counts = Counter(row for seed in range(600) for row in draw(2, seed))
    return draw(6, 5) == draw(6, 5) and all(150 < counts[row] < 250 for row in range(6))


def problems(rng):
    for _ in range(60):
        n, k, d = rng.integers(1, [15, 6, 5])
        scale = 10.0 ** rng.integers(-2, 3)
        yield rng.normal(0, scale, (n, d)), rng.integers(k, size=n), rng.normal(0, scale, (k, d))


def assign_is_right(assign, rng):
    return all(
        np.array_equal(assign(points.copy(), centroids.copy()), cdist(points, centroids).argmin(1))
        for points, _, centroids in problems(rng)
    )


def move_is_right(move, rng):
    for points, labels, centroids in problems(rng):
        means = [
            np.average(points, axis=0, weights=labels == j) if j in labels else centroid
            for j, centroid in enumerate(centroids)
        ]
        handed = centroids.copy()
        np.testing.assert_allclose(
            np.array(move(points.copy(), labels, handed)), means, strict=True
        )
        assert np.array_equal(handed, centroids)
    return True


def converged_is_right(converged, rng):
    for _, _, old in problems(rng):
        assert converged(old.copy(), old.copy()) == np.True_
        for shift in rng.uniform(0.2, 0.9), -rng.uniform(0.2, 0.9), 3:
            new = old.copy()
            new.flat[rng.integers(old.size)] += shift
            assert converged(old.copy(), new) == np.False_
    return True


MUTATED = [
    right.init_by_choice,
    right.init_by_shuffle,
    right.assign_by_loops,
    right.assign_by_broadcasting,
    right.assign_by_expansion,
    right.move_by_masks,
    right.move_by_sums,
    right.converged_exactly,
    right.converged_by_norm,
    right.converged_by_loop,
]


@pytest.mark.parametrize("answer", MUTATED)
def test_every_mutant_that_is_wrong_is_rejected(answer):
    oracle = globals()[f"{answer.__name__.split('_')[0]}_is_right"]
    assert oracle(answer, np.random.default_rng(99))
    wrong = []
    for source, mutant in mutants(answer):
        try:
            with warnings.catch_warnings():
                warnings.simplefilter("ignore")
                assert oracle(mutant, np.random.default_rng(99))
        except Exception:
            wrong.append(source)
            assert not kt.check(mutant), source
    assert len(wrong) >= 5
    print(f"{answer.__name__}: {len(wrong)} wrong mutants, all rejected")
