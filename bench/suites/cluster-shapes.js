// The same jobs on other data, without targets. They are smaller where a tree does badly in 16 dimensions.
import { JOBS, race } from "../cluster-jobs.js";

const EPS_OF_DIMENSION = { 2: 0.05, 4: 0.4, 16: 3.5 };

for (const kind of [2, 4, 16, "driving with ties"]) {
  for (const { target, ...job } of JOBS.filter(({ kind: own }) => own === undefined)) {
    const count = job.count / (kind === 16 ? 10 : 1) / (job.name === "OPTICS" ? 2 : 1);
    const eps = job.options.eps && (EPS_OF_DIMENSION[kind] ?? job.options.eps);
    race({ ...job, kind, count: kind === 16 && job.name === "DBSCAN" ? 2e4 : count, options: { ...job.options, eps } });
  }
}
