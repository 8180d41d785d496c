"""Evidence on the shape of the data, from methods that do not assume round clusters."""

import warnings
from dataclasses import dataclass

import numpy as np
from scipy.spatial.distance import cdist
from sklearn.cluster import DBSCAN
from sklearn.exceptions import ConvergenceWarning
from sklearn.mixture import GaussianMixture
from sklearn.neighbors import NearestNeighbors

from ..arguments import draw_seed
from ..lloyd import kmeans
from ..run import Run
from ..steps import Labels, Points

MOST_MIXTURE_COLUMNS = 12


def has_valleys(run: Run) -> bool:
    """Say whether the points thin out to less than half between neighbouring clusters."""
    centroids, labels = run.centroids, run.labels
    if len(centroids) == 1:
        return False
    neighbours = cdist(centroids, centroids).argsort(axis=1)[:, 1:3]
    for own, others in enumerate(neighbours):
        for other in others:
            line = centroids[other] - centroids[own]
            pair = run.points[(labels == own) | (labels == other)]
            along = (pair - centroids[own]) @ line / (line @ line)  # 0 at own, 1 at other
            first, *between, last = (
                np.count_nonzero(np.abs(along - place) < 0.12) for place in (0, 0.4, 0.5, 0.6, 1)
            )
            if min(between) >= 0.5 * min(first, last):
                return False
    return True


@dataclass(frozen=True)
class Islands:
    """Groups that are connected within and parted by empty space."""

    labels: Labels  # -1 for a point between the islands
    eps: float  # DBSCAN finds them with this radius


def find_islands(points: Points, wanted: int) -> Islands | None:
    """Widen DBSCAN's radius. Take the wanted count of islands, or the one that lasts longest."""
    if len(points) < 40:
        return None
    reach = NearestNeighbors(n_neighbors=5).fit(points).kneighbors(points)[0][:, -1]
    least_eps, found = np.quantile(reach, 0.85), []
    if least_eps == 0:
        return None
    for eps in least_eps * 1.15 ** np.arange(14):
        labels = DBSCAN(eps, min_samples=5).fit_predict(points)
        names, sizes = np.unique(labels[labels >= 0], return_counts=True)
        large = names[sizes >= max(15, 0.04 * len(points))]
        labels[~np.isin(labels, large)] = -1
        if np.mean(labels >= 0) >= 0.9:
            if len(large) == 1:
                break
            found.append((len(large), Islands(labels, float(eps))))
    counts = [count for count, _ in found]
    lasting = [count for count in counts if counts.count(count) >= 2 or count == wanted]
    if not lasting:
        return None
    count = wanted if wanted in lasting else max(lasting, key=lasting.count)
    return found[counts.index(count) + counts.count(count) // 2][1]


@dataclass(frozen=True)
class Mixture:
    """Clouds that may be tilted, stretched and of different widths."""

    labels: Labels
    certainty: float  # the mean chance that a point belongs to the cloud that it was given
    stretch: float  # length over width of the most stretched cloud
    widths: float  # the widest cloud over the tightest


def fit_mixture(run: Run, rng: np.random.Generator) -> Mixture | None:
    """Fit as many clouds as the run has clusters, if there are enough points for each."""
    k, (n, d) = len(run.centroids), run.points.shape
    if not 1 < k <= 10 or d > MOST_MIXTURE_COLUMNS or n < 10 * k * d:
        return None
    centred = run.points - run.points.mean(axis=0)
    points = centred / centred.std()
    # Stretched clouds lie apart along some short axis, so also start from cuts across those.
    rounded = np.linalg.svd(points, full_matrices=False)[0]
    views = [rounded, *(rounded[:, [axis]] + 1e-3 * rounded for axis in range(1, min(d, 4)))]
    starts = [run.labels, *(kmeans(view, k, random_state=rng).labels for view in views)]
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)
        models = [_fit_from(points, labels, k, draw_seed(rng)) for labels in starts]
    model = max(models, key=lambda model: model.lower_bound_)
    labels, lengths = model.predict(points), np.sqrt(np.linalg.eigvalsh(model.covariances_))
    if np.bincount(labels, minlength=k).min() < max(5 * d, 0.04 * n):
        return None
    return Mixture(
        labels,
        certainty=float(model.predict_proba(points).max(axis=1).mean()),
        stretch=float((lengths[:, -1] / lengths[:, 0]).max()),
        widths=float(lengths[:, -1].max() / lengths[:, -1].min()),
    )


def _fit_from(points: Points, labels: Labels, k: int, seed: int) -> GaussianMixture:
    groups = [points[labels == cluster] for cluster in range(k)]
    ridge = 1e-4 * np.eye(points.shape[1])
    return GaussianMixture(
        k,
        reg_covar=1e-5,
        init_params="random_from_data",  # the cheapest; the three settings below overrule it
        weights_init=[len(group) / len(points) for group in groups],
        means_init=[group.mean(axis=0) for group in groups],
        precisions_init=[np.linalg.inv(np.cov(group.T, bias=True) + ridge) for group in groups],
        random_state=seed,
    ).fit(points)
