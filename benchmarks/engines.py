"""Time each engine beside scikit-learn and faiss: twenty rounds from one start, the whole call.

pip install faiss-cpu
python benchmarks/engines.py
"""

import os
import subprocess
import sys
import tracemalloc
from tempfile import TemporaryDirectory
from time import perf_counter, sleep

import faiss
import numpy as np
from sklearn.cluster import KMeans

import kmeans_teach as kt

ROUNDS = 20
CASES = [
    ("numpy", 200, 2, 3),
    ("numpy", 1_000_000, 2, 10),
    ("numba", 1_000_000, 2, 10),
    ("numba", 300_000, 3, 24),
    ("numba", 300_000, 2, 10),
    ("numba", 1_000_000, 3, 16),
    ("numba", 100_000, 50, 12),
]
FIRST_CALL = """import time, numpy as np, kmeans_teach as kt
points = np.random.default_rng(0).normal(size=(1000, 2))
kt.kmeans(points)
start = time.perf_counter()
kt.kmeans(points, engine="numba")
print(f"{time.perf_counter() - start:.1f} s")"""


def clouds(n: int, d: int, k: int, apart: float) -> np.ndarray:
    rng = np.random.default_rng(0)
    return rng.normal(
        rng.normal(0, apart * (k ** (1 / d)) / d**0.5, (k, d))[rng.integers(k, size=n)]
    )


def with_faiss(points: np.ndarray, start: np.ndarray, rounds: int) -> None:
    k, d = start.shape
    model = faiss.Kmeans(d, k, niter=rounds, max_points_per_centroid=len(points))
    single = points.astype(np.float32)
    model.train(single, init_centroids=start.astype(np.float32))
    model.assign(single)


def best_time(function, repeats: int) -> float:
    sleep(0.3)  # lets the threads of the library before go to sleep
    times = []
    for _ in range(repeats):
        start = perf_counter()
        function()
        times.append(perf_counter() - start)
    return min(times)


def compare(engine: str, n: int, d: int, k: int, kind: str, apart: float) -> None:
    points = clouds(n, d, k, apart)
    start, repeats = kt.init(points, k, 0), 7 if n > 1000 else 300
    model = KMeans(k, init=start, n_init=1, max_iter=ROUNDS, tol=0)
    run = kt.kmeans(points, k, ROUNDS, init=start, engine=engine)
    ours = best_time(lambda: kt.kmeans(points, k, ROUNDS, init=start, engine=engine), repeats)
    peer = best_time(lambda: model.fit(points), repeats)
    other = best_time(lambda: with_faiss(points, start, run.n_iter), 3)
    agree = "yes" if np.array_equal(run.labels, model.labels_) else "NO"
    print(
        f"| {engine} | {n:,} × {d}, k = {k} | {kind} | {run.n_iter} | {ours * 1e3:.3g} "
        f"| {peer / ours:.2f} | {peer / other:.2f} | {agree} |"
    )


def main() -> None:
    print("| Engine | Data | Clusters | Rounds | ms | Speed | faiss's speed | Same labels |")
    print("|---|---|---|---|---|---|---|---|")
    for case in CASES:
        compare(*case, "overlapping", 1)
        compare(*case, "separated", 10)
    points = clouds(1_000_000, 3, 64, 1)
    tracemalloc.start()
    kt.kmeans(points, 64, ROUNDS, random_state=0)
    peak = tracemalloc.get_traced_memory()[1]
    print(f"Peak memory at 1,000,000 × 3, k = 64: {peak / points.nbytes:.1f} times the data")
    with TemporaryDirectory() as cache:
        for when in "compiling", "from the cache":
            print(f"First numba call, {when}: ", end="", flush=True)
            env = {**os.environ, "NUMBA_CACHE_DIR": cache}
            subprocess.run([sys.executable, "-c", FIRST_CALL], env=env, check=True)


if __name__ == "__main__":
    main()
