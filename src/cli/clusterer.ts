// The heavy parts of `cluster`, as one piece that it loads on use.
export { cluster } from "../cluster/methods.js";
export { scalerFor } from "../cluster/scaling.js";
export { openTable } from "../ingest/open-table.js";
