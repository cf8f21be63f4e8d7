// The same jobs on other data, without targets. They are smaller where a tree does badly in 16 dimensions.
import { JOBS, race } from "../cluster-jobs.js";

const EPS_OF_DIMENSION = { 2: 0.05, 4: 0.4, 16: 3.5 };

for (const kind of [2, 4, 16, "driving with ties"]) {
  for (const { target, ...job } of JOBS.filter(({ kind: own }) => own === undefined)) {
    // mlpack's spanning tree crashes on repeated points.
    if (job.peerName === "mlpack" && kind === "driving with ties") continue;
    const count = job.name === "OPTICS" ? 5000 : kind === 16 ? Math.max(1e4, job.count / 10) : job.count;
    const eps = job.options.eps && (EPS_OF_DIMENSION[kind] ?? job.options.eps);
    race({ ...job, kind, count: kind === 16 && job.name === "DBSCAN" ? 2e4 : count, options: { ...job.options, eps } });
  }
}
