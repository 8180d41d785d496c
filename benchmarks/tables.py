"""Time read_table beside pandas, and the whole cluster command, on made-up files of 10 columns.

python benchmarks/tables.py
"""

import subprocess
import sys
import tracemalloc
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

import numpy as np
import pandas as pd
from sklearn.datasets import make_blobs

import kmeans_teach as kt


def seconds(function, *arguments, **options) -> float:
    start = perf_counter()
    function(*arguments, **options)
    return perf_counter() - start


def write(points: np.ndarray, path: Path) -> None:
    pd.DataFrame(points).add_prefix("measure ").to_csv(path, float_format="%.4f", index=False)


def main() -> None:
    with TemporaryDirectory() as folder:
        path, read_table = Path(folder, "table.csv"), kt.read_table
        for n_rows in 25_000, 100_000, 1_000_000:
            write(make_blobs(n_rows, 10, centers=6, random_state=0)[0], path)
            ours, peer = seconds(read_table, path), seconds(pd.read_csv, path)
            print(f"read {n_rows:>9,} rows: {ours:.1f} s, {ours / peer:.0f} times pandas")
            if n_rows <= 100_000:  # tracing is slow
                tracemalloc.start()
                read_table(path)
                print(f"  peak {tracemalloc.get_traced_memory()[1] / n_rows:.0f} bytes a row")
                tracemalloc.stop()
        command = [sys.executable, "-m", "kmeans_teach", "cluster", path]
        command += ["-o", path.with_name("out.csv"), "--report", path.with_name("out.html")]
        for name, points in [
            ("six clusters", make_blobs(100_000, 10, centers=6, random_state=0)[0]),
            ("no clusters", np.random.default_rng(0).normal(size=(100_000, 10))),
            ("one skewed cloud", np.random.default_rng(0).lognormal(size=(100_000, 10))),
        ]:
            write(points, path)
            took = seconds(subprocess.run, command, check=True, capture_output=True)
            print(f"cluster 100,000 rows, {name}, with output and report: {took:.0f} s")


if __name__ == "__main__":
    main()
