"""The job of `modewatch learn`, as a researcher would script it: learn.py FOLDER MODEL.

It has the same features, rate and sweep of k, and leaves out the sensor cleaning and the fit of the car.
"""
import json
import sys
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.cluster import KMeans


def motion(path):
    log = pd.read_csv(path).reindex(columns=["time_s", "speed_kmh", "throttle_pct", "steering_deg"])
    log = log.drop_duplicates("time_s").set_index("time_s").sort_index()
    log = log.reindex(np.arange(log.index[0], log.index[-1], 0.5), method="ffill")
    v = log.speed_kmh / 3.6
    return pd.DataFrame({
        "speed": log.speed_kmh,
        "throttle": (log.throttle_pct - log.throttle_pct.min()) / 0.7,
        "lateral": (v**2 * np.radians(log.steering_deg) / 15.5 / (2.7 + 0.0025 * v**2)).abs().clip(upper=10),
        "longitudinal": v.diff(2),
    })


rows = pd.concat(map(motion, sorted(Path(sys.argv[1]).glob("*.csv"))), ignore_index=True)
rows = rows[(rows.speed >= 1.5) & ~(rows.lateral >= 3.3) & ~(rows.longitudinal.abs() >= 3.5)]
points = (rows - rows.mean()).fillna(0) / [1, 250, 6, 8]
points["speed"] = rows.speed / 200 + sum(1 / (1 + np.exp((border - rows.speed) / 2)) for border in (22, 60, 90))
points = points.to_numpy()


def clarity(fit):
    distances = np.sort(fit.transform(points[:: len(points) // 10_000 + 1]))
    return (1 - distances[:, 0] / distances[:, 1]).mean()


best = max((KMeans(k, n_init=10, tol=0, random_state=1).fit(points) for k in range(2, 11)), key=clarity)
modes = [{"mean": mode.mean().tolist(), "covariance": mode.cov().values.tolist()} for _, mode in rows.groupby(best.labels_)]
Path(sys.argv[2]).write_text(json.dumps(modes))
