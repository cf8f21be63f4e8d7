"""Times river's online k-means, labelling one sample at a time: online.py LOG."""
import json
import sys
import time

import pandas as pd
from river import cluster

log = pd.read_csv(sys.argv[1], nrows=200_000)[["speed_kmh", "throttle_pct", "steering_deg"]]
samples = ((log - log.mean()) / log.std()).to_dict("records")
model = cluster.KMeans(n_clusters=8, seed=1)
for sample in samples[:10_000]:
    model.learn_one(sample)

start = time.perf_counter()
for sample in samples:
    model.predict_one(sample)
print(json.dumps({"seconds": time.perf_counter() - start, "samples": len(samples)}))
