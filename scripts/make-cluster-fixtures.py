"""Writes what scikit-learn and SciPy make of seeded, tie-free points, for test/cluster/peers.test.js."""
import json
from pathlib import Path

import numpy as np
from scipy.cluster.hierarchy import linkage
from sklearn import cluster, metrics


def case(dimension, eps):
    random = np.random.default_rng(dimension)
    centres = random.uniform(0, 14 / np.sqrt(dimension), (4, dimension))
    points = (centres[random.integers(4, size=150)] + random.normal(size=(150, dimension))).round(10)
    kmeans = cluster.KMeans(4, init=points[:4], n_init=1, tol=0).fit(points)
    dbscan = cluster.DBSCAN(eps, min_samples=5).fit(points)
    optics = cluster.OPTICS(min_samples=5, cluster_method="dbscan", eps=eps).fit(points)
    return {
        "points": points,
        "eps": eps,
        "kmeans": {"labels": kmeans.labels_, "centres": kmeans.cluster_centers_, "sse": kmeans.inertia_},
        "heights": {name: linkage(points, name)[:, 2] for name in ("single", "complete", "average", "centroid", "ward")},
        "dbscan": dbscan.labels_,
        # The first point's reachability is infinite, which JSON cannot hold.
        "optics": {"ordering": optics.ordering_, "reachability": optics.reachability_[1:], "labels": optics.labels_},
        "silhouette": metrics.silhouette_score(points, kmeans.labels_),
        "daviesBouldin": metrics.davies_bouldin_score(points, kmeans.labels_),
        "calinskiHarabasz": metrics.calinski_harabasz_score(points, kmeans.labels_),
        "adjustedRandIndex": metrics.adjusted_rand_score(kmeans.labels_, dbscan.labels_),
    }


cases = [case(dimension, eps) for dimension, eps in ((1, 0.12), (2, 0.6), (3, 1.1), (8, 2.7))]
target = Path(__file__).parent.parent / "test/fixtures/cluster-peers.json"
target.parent.mkdir(exist_ok=True)
target.write_text(json.dumps(cases, default=lambda array: array.tolist(), separators=(",", ":")) + "\n")
