import { JOBS, race } from "../cluster-jobs.js";

for (const job of JOBS) race({ kind: "driving", ...job });
