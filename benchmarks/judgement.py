"""Measure best_kmeans, choose_k and diagnose, beside scikit-learn and bkmeans.

pip install bkmeans
python benchmarks/judgement.py [--ruspini FILE.csv] [--sets FOLDER]

FILE.csv has columns x and y. FOLDER holds NAME.data.gz and NAME.labels0.gz files.
"""

import argparse
import sys
from collections import Counter
from pathlib import Path
from time import perf_counter

import numpy as np
import pandas as pd
from bkmeans import BKMeans
from sklearn.cluster import KMeans

import kmeans_teach as kt

sys.path.append(str(Path(__file__).parents[1] / "tests"))
import planted

SEEDS = range(10)
# The lowest known inertia for k = 2 to 10.
IRIS = [152.347952, 78.851441, 57.228473, 46.446182, 39.039987, 34.298230, 29.988944, 27.786092]
IRIS += [25.834055]
RUSPINI = [89337.832143, 51063.475046, 12881.051236, 10126.719788, 8575.406876, 7126.198543]
RUSPINI += [6149.639019, 5181.651840, 4446.282143]


def fitted(model, points):
    model.fit(points)
    return model.cluster_centers_


METHODS = {
    "best_kmeans": lambda points, k, seed: kt.best_kmeans(points, k, seed).centroids,
    "scikit-learn": lambda points, k, seed: fitted(KMeans(k, random_state=seed), points),
    "n_init=10": lambda points, k, seed: fitted(KMeans(k, n_init=10, random_state=seed), points),
    "bkmeans": lambda points, k, seed: fitted(BKMeans(n_clusters=k, random_state=seed), points),
}


def optima(problems) -> None:
    print(f"Optima reached, of {9 * len(problems) * len(SEEDS)} runs")
    for name, method in METHODS.items():
        reached = [
            kt.inertia(points, kt.assign(points, found), found) < optimum * (1 + 1e-6)
            for points, known in problems
            for k, optimum in enumerate(known, 2)
            for found in (method(points, k, seed) for seed in SEEDS)
        ]
        print(f"  {name:13} {np.mean(reached):.1%}")


def clusters_found(title, sets) -> None:
    rows = []
    for number, (points, labels) in enumerate(sets):
        means = planted.means(points, labels)
        for name, method in METHODS.items():
            for seed in SEEDS:
                start = perf_counter()
                centroids = method(points, len(means), seed)
                seconds = perf_counter() - start
                rows.append((name, number, seconds, planted.finds_every_cluster(centroids, means)))
    results = pd.DataFrame(rows, columns=["method", "set", "seconds", "found"])
    times = results.pivot_table("seconds", "set", "method", "median")
    print(f"Every cluster found, on {len(sets)} {title} sets; time as a ratio to n_init=10")
    for name in METHODS:
        ratios, found = times[name] / times["n_init=10"], results[results.method == name].found
        print(
            f"  {name:13} {found.mean():.0%}, time {ratios.median():.2f} (worst {ratios.max():.2f})"
        )


def choosing(rng, published) -> None:
    made = [
        planted.clear_clusters(rng, k, d, 120)
        for k in (2, 3, 4, 6, 9, 15, 35)
        for d in (2, 3, 6, 12)
    ]
    right = Counter()
    for points, labels in [*made, *published]:
        k = len(set(labels))
        choice = kt.choose_k(points, max(10, k + 5), rng)
        right["choose_k"] += choice.best == k
        right["silhouette alone"] += int(choice.table["silhouette"].idxmax() == k)
    print(f"True k named, of {len(made) + len(published)} sets: {dict(right)}")
    kinds = [(kind, d) for kind in ("uniform", "round", "tilted") for d in (2, 2, 3, 6, 12)] * 3
    ones = sum(kt.choose_k(planted.no_clusters(rng, *kind), 10, rng).best == 1 for kind in kinds)
    print(f"One named, of {len(kinds)} sets without clusters: {ones}")


def diagnosing() -> None:
    print("First finding right, of 20 runs; slowest diagnosis")
    for trouble in planted.TROUBLES:
        right, slowest = 0, 0.0
        for seed in range(1000, 1020):
            run, start = planted.troubled_run(trouble, seed), perf_counter()
            findings = kt.diagnose(run, seed)
            slowest = max(slowest, perf_counter() - start)
            right += (findings[0].kind if findings else None) == trouble
        print(f"  {trouble or 'healthy':14} {right}, {slowest:.1f} s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--ruspini", type=Path)
    parser.add_argument("--sets", type=Path)
    options, rng = parser.parse_args(), np.random.default_rng(2026)
    problems = [(kt.datasets.iris().iloc[:, :4].to_numpy(), IRIS)]
    if options.ruspini:
        problems.append((pd.read_csv(options.ruspini)[["x", "y"]].to_numpy(float), RUSPINI))
    files = sorted(options.sets.glob("*.data.gz")) if options.sets else []
    published = [
        (np.loadtxt(path), np.loadtxt(path.with_name(path.name.replace(".data.", ".labels0."))))
        for path in files
    ]
    optima(problems)
    if published:
        clusters_found("published", published)
    shapes = [(10, 2), (25, 3), (35, 2), (50, 2), (20, 12), (50, 8)]
    clusters_found("generated", [planted.clear_clusters(rng, k, d, 400) for k, d in shapes])
    choosing(rng, published)
    diagnosing()


if __name__ == "__main__":
    main()
