"""Cluster up to 100 million points on two local workers, each capped below half of the data.

python benchmarks/scale.py
"""

import os
from time import perf_counter

import dask.array as da
from distributed import Client, LocalCluster

import kmeans_teach as kt

COLUMNS, N_CLUSTER, ROUNDS, BLOCK_ROWS = 3, 10, 5, 1_000_000
WORKER_BYTES = 800_000_000  # 100 million points are 2.4 GB


def peak_bytes(dask_worker) -> int:
    return max(dask_worker.monitor.quantities["memory"])


def main() -> None:
    settings = {"threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    cluster = LocalCluster(n_workers=2, memory_limit=WORKER_BYTES, **settings)
    with cluster, Client(cluster) as client:
        kt.kmeans(da.arange(100, chunks=10), engine="dask")  # the workers load the package
        workers = set(client.run(os.getpid).values())
        print("| Points | GB | Seconds | ns per point and round | Worker's MB | Restarts |")
        print("|---|---|---|---|---|---|")
        for n in 12_500_000, 25_000_000, 50_000_000, 100_000_000:
            points = da.random.default_rng(0).random((n, COLUMNS), chunks=(BLOCK_ROWS, -1))
            start = perf_counter()
            run = kt.kmeans(points, N_CLUSTER, ROUNDS, random_state=0, engine="dask")
            seconds = perf_counter() - start
            assert run.sizes.sum() == n
            peak = max(client.run(peak_bytes).values())
            restarts = len(set(client.run(os.getpid).values()) - workers)
            print(
                f"| {n:,} | {points.nbytes / 1e9:.1f} | {seconds:.1f} "
                f"| {seconds / n / run.n_iter * 1e9:.0f} | {peak / 1e6:.0f} | {restarts} |"
            )


if __name__ == "__main__":
    main()
