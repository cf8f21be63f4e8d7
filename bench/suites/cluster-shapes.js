// The same jobs on other data. They are smaller from 12 dimensions on, where the target is to match the peer.
import { JOBS, race } from "../cluster-jobs.js";

const EPS_OF_DIMENSION = { 2: 0.05, 4: 0.4, 12: 2.6, 16: 3.5 };

for (const kind of [2, 4, 12, 16, "driving with ties"].filter((own) => `${own}`.match(process.env.SHAPE ?? ""))) {
  for (const { target, ...job } of JOBS.filter(({ kind: own }) => own === undefined)) {
    // mlpack's spanning tree crashes on repeated points.
    if (job.peerName === "mlpack" && kind === "driving with ties") continue;
    const count = job.name === "OPTICS" ? 5000 : kind >= 12 ? Math.max(1e4, job.count / 10) : job.count;
    const eps = job.options.eps && (EPS_OF_DIMENSION[kind] ?? job.options.eps);
    race({
      ...job,
      kind,
      target: kind >= 12 ? 1 : undefined,
      count: kind >= 12 && job.name === "DBSCAN" ? 2e4 : count,
      options: { ...job.options, eps },
    });
  }
}
