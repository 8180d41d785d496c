"""A test for each trouble that a run with correct steps can have."""

from functools import cached_property

import numpy as np
from scipy.spatial.distance import cdist

from ..arguments import count_distinct
from ..engines.blocks import distances_for_reseed
from ..lloyd import kmeans
from ..points import as_data, sample_rows
from ..run import Run, format_number
from .findings import Finding
from .matching import agreement
from .scores import MOST_COMPARED, Ladder, climb
from .search import search
from .shapes import Mixture, find_islands, fit_mixture, has_valleys

FEWEST_ROWS = 20  # below this, any pattern could be chance
MOST_IN_A_CLUMP = 10  # a larger group of far points is a cluster
WORTH_FIXING = 0.03  # the share of the inertia from which a better run is worth a finding


def _dominance(spreads: np.ndarray) -> float:
    """Divide the widest spread by the middle one of the others. Constant columns do not count."""
    varying = np.sort(spreads[spreads > 1e-12 * spreads.max()])
    return float(varying[-1] / varying[(len(varying) - 1) // 2]) if len(varying) else 1.0


def _dominance_within(run: Run) -> float:
    return _dominance((run.points - run.centroids[run.labels]).std(axis=0))


class Examination:
    """The facts about one run, each worked out when it is first needed."""

    def __init__(self, run: Run, rng: np.random.Generator) -> None:
        self.run, self.rng, self.k = run, rng, len(run.centroids)
        # A random sample could miss a small cluster, so some points of each are added.
        extra = [np.flatnonzero(run.labels == cluster)[:20] for cluster in range(self.k)]
        rows = np.union1d(sample_rows(len(run.points), MOST_COMPARED, rng), np.concatenate(extra))
        self.sample = as_data(run.points[rows])
        self.rows = rows

    @cached_property
    def ladder(self) -> Ladder:
        """A good clustering of the sample for each k, on data with very many clusters too."""
        ladder = climb(self.sample, min(max(12, self.k + 6), 60), self.rng, patience=3)
        if self.k < 30 and ladder.best >= len(ladder.table) - 2:
            return climb(self.sample, 40, self.rng, patience=3)
        return ladder

    @cached_property
    def best(self) -> Run:
        """A good clustering of the sample with the run's own k."""
        return search(self.sample, count_distinct(self.sample.points, self.k), self.rng, 12)

    @cached_property
    def natural(self) -> Run | None:
        """The clustering that the scores like best, if its clusters are clearly apart."""
        run = self.ladder.runs[self.ladder.best]
        return run if has_valleys(run) else None

    def stopped_early(self) -> Finding | None:
        run = self.run
        if run.converged and run.tol == 0:
            return None
        onward = kmeans(run.data, self.k, 30, init=run.centroids)
        if run.converged and onward.inertia >= run.inertia * (1 - WORTH_FIXING / 3):
            return None
        culprit = f"tol={run.tol:g}" if run.converged else f"max_iter={run.max_iter}"
        return Finding(
            "stopped_early",
            f"{culprit} ended the run in round {run.n_iter}, with the centroids still moving. "
            f"Going on takes the inertia from {format_number(run.inertia)} to "
            f"{format_number(onward.inertia)}.",
            f"kt.kmeans(run.points, {self.k}, max_iter=1000, init=run.centroids)",
        )

    def bad_start(self) -> Finding | None:
        if len(self.best.centroids) < self.k:
            return None
        better = kmeans(self.run.data, self.k, 20, init=self.best.centroids)
        if better.inertia >= self.run.inertia * (1 - WORTH_FIXING):
            return None
        return Finding(
            "bad_start",
            f"The run got stuck at inertia {format_number(self.run.inertia)}. Another start "
            f"reaches {format_number(better.inertia)}, which is "
            f"{1 - better.inertia / self.run.inertia:.0%} lower.",
            f"kt.best_kmeans(run.points, {self.k})",
        )

    def trouble_with_data(self) -> Finding | None:
        """Each of these troubles brings on the later ones, so only the first is named."""
        if count_distinct(self.sample.points, 2) < 2 or len(self.rows) < FEWEST_ROWS:
            return None
        tests = [self.outliers, self.scale, self.shape, self.no_clusters, self.wrong_k]
        # Outliers can make a column wide, but not the typical point's distance from its centroid.
        residuals = self.sample.points - self.run.centroids[self.run.labels[self.rows]]
        if _dominance(np.median(np.abs(residuals), axis=0)) > 10:
            tests[:2] = self.scale, self.outliers
        return next(filter(None, (test() for test in tests)), None)

    def outliers(self) -> Finding | None:
        run = self.run
        own = distances_for_reseed(run.points, run.labels, run.centroids, [])
        rows = np.union1d(self.rows, np.argsort(own)[-50:])
        neighbour = int(np.clip(len(rows) // 25, 2, MOST_IN_A_CLUMP))
        reach = np.partition(cdist(run.points[rows], run.points[rows]), neighbour)[:, neighbour]
        usual = np.quantile(reach, 0.9)
        is_far = reach > 4 * usual
        if not usual or not is_far.any():
            return None
        # On a long tail the points thin out gradually. An outlier is far from all of the rest.
        rest = run.points[rows[~is_far]]
        gaps = cdist(run.points[rows[is_far]], rest).min(axis=1)
        radius = np.sqrt(rest.var(axis=0).sum())
        far = rows[is_far][gaps > max(3 * usual, 0.6 * radius)]
        captured = (np.bincount(run.labels[far], minlength=self.k) > run.sizes / 2).sum()
        share = own[far].sum() / (own.sum() or 1)
        if not captured and share < 0.15:
            return None
        names = (far if run.data.index is None else run.data.index[far]).tolist()
        listed = ", ".join(map(repr, names[:8])) + ", ..." * (len(names) > 8)
        harm = (
            f"take {captured} of the {self.k} centroids"
            if captured
            else f"make up {share:.0%} of the inertia"
        )
        return Finding(
            "outliers",
            f"Outliers {harm}: {len(far)} of the {len(own):,} points (row {listed}). They are up "
            f"to {gaps.max() / usual:.0f} times as far from the rest as neighbours usually are. "
            "Check whether they are errors.",
            f"kt.best_kmeans(np.delete(run.points, {far.tolist()}, axis=0), {self.k})",
        )

    def scale(self) -> Finding | None:
        spreads = self.sample.points.std(axis=0)
        widest, ratio = int(spreads.argmax()), _dominance(spreads)
        share = spreads[widest] ** 2 / (spreads**2).sum()
        if share < 0.5 or ratio < 2 or (ratio < 4 and not self._scaling_reveals_clusters(spreads)):
            return None
        if self.natural:
            # Round clusters in a row also make one column wide, and that is no matter of units.
            run = self.natural
            if _dominance_within(run) < 3.5:
                return None
        return Finding(
            "scale",
            f"Column {self.run.columns[widest]!r} holds {share:.1%} of the variance: it spreads "
            f"{ratio:,.0f} times as far as a typical other column. Its unit decides the result.",
            f"from sklearn.preprocessing import scale; kt.best_kmeans(scale(run.points), {self.k})",
        )

    def _scaling_reveals_clusters(self, spreads: np.ndarray) -> bool:
        standardised = as_data(self.sample.points / np.where(spreads > 0, spreads, 1))
        run = search(standardised, len(self.best.centroids), self.rng, 5)
        differs = agreement(run.labels, self.best.labels).agrees.mean() < 0.9
        return bool(differs and has_valleys(run) and _dominance_within(run) < 2)

    def shape(self) -> Finding | None:
        natural_k = len(self.natural.centroids) if self.natural else 0
        if self.k == 1 or self.k <= natural_k:
            return None
        mixture = fit_mixture(self.best, self.rng)
        clouds = self._clouds(mixture) if mixture else None
        # A mixture also cuts rings and moons into clouds, but never with full certainty.
        if clouds and mixture and mixture.certainty > 0.999:
            return clouds
        return self._islands(natural_k) or clouds

    def _islands(self, natural_k: int) -> Finding | None:
        points = self.sample.points
        if islands := find_islands(points, self.k):
            inside = islands.labels >= 0
            count = len(np.unique(islands.labels[inside]))
            rival = search(self.sample, count, self.rng, 5)
            missed = 1 - agreement(rival.labels[inside], islands.labels[inside]).agrees.mean()
            # Round clusters that touch form one island too, and k-means merely parts them.
            if missed > 0.06 and count >= natural_k and not has_valleys(self.best):
                return Finding(
                    "shape",
                    f"Empty space parts the points into {count} groups that are not round. "
                    f"k-means draws straight borders, and its best try with {count} clusters puts "
                    f"about {missed:.0%} of the points with the wrong group.",
                    "from sklearn.cluster import DBSCAN; "
                    f"DBSCAN(eps={islands.eps:.3g}).fit_predict(run.points)",
                )
        return None

    def _clouds(self, mixture: Mixture) -> Finding | None:
        # With many columns, a mixture is fairly certain about any cut.
        if mixture.certainty < (0.95 if len(self.run.columns) <= 4 else 0.995):
            return None
        missed = 1 - agreement(self.best.labels, mixture.labels).agrees.mean()
        # Where clouds overlap, two good models also disagree on some points.
        if mixture.widths > max(3, mixture.stretch) and missed > 0.06:
            how = f"the widest {mixture.widths:.0f} times as wide as the tightest"
        elif mixture.certainty > 0.97 and missed > (0.04 if mixture.certainty > 0.995 else 1 / 6):
            how = f"up to {mixture.stretch:.0f} times as long as wide"
        else:
            return None
        return Finding(
            "shape",
            f"The points form {self.k} clear clouds, {how}. k-means expects round clouds of one "
            f"size, and its best try puts about {missed:.0%} of the points with the wrong one.",
            f"from sklearn.mixture import GaussianMixture; GaussianMixture({self.k}, n_init=30, "
            'init_params="random_from_data").fit_predict(run.points)',
        )

    def no_clusters(self) -> Finding | None:
        ladder = self.ladder
        if self.k == 1 or ladder.best > 1:
            return None
        # The gap looks for round clusters only; two clear clouds of another shape are clusters too.
        pair = fit_mixture(ladder.runs[2], self.rng)
        if pair and pair.certainty > 0.98:
            return None
        return Finding(
            "no_clusters",
            f"No k up to {len(ladder.table)} makes the data clearly tighter than it makes noise: "
            f"the gap reaches {ladder.table['gap'].max():.2f}, and noise can reach "
            f"{ladder.gap_by_chance:.2f}. These {self.k} clusters are slices of one cloud.",
            "kt.choose_k(run.points)",
        )

    def wrong_k(self) -> Finding | None:
        table, best_k = self.ladder.table, self.ladder.best
        if best_k in (1, self.k) or self.k not in table.index:
            return None
        scores, own = table.loc[best_k], table.loc[self.k]
        if self.k == 1:
            evidence = f"they have a silhouette of {scores['silhouette']:.2f}"
        elif scores["silhouette"] > own["silhouette"] or (self.natural and self.k < best_k):
            evidence = (
                f"Calinski-Harabasz is {scores['calinski_harabasz']:,.0f} against "
                f"{own['calinski_harabasz']:,.0f}, and the silhouette {scores['silhouette']:.2f} "
                f"against {own['silhouette']:.2f}"
            )
        else:
            return None
        return Finding(
            "wrong_k",
            f"{best_k} clusters fit better than {self.k}: {evidence}.",
            f"kt.best_kmeans(run.points, {best_k})",
        )
