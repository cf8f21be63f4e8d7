// Times a log from its file to samples: read.js LOG [DBC]
import { loadDbc, openLog } from "../../dist/index.js";

const [path, dbcPath] = process.argv.slice(2);
const dbc = dbcPath && (await loadDbc(dbcPath));
const start = performance.now();
const log = openLog(path, { dbc });
for await (const _ of log.batches);
console.log(JSON.stringify({ seconds: (performance.now() - start) / 1000, format: log.parser.reader.format }));
