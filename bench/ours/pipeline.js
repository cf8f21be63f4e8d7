// Times the pipeline alone, from parsed samples to alerts: pipeline.js LOG_OR_FOLDER
import { classify, findLogs, finishedAlerts, openLog, prepare, samplesOf } from "../../dist/index.js";

const trips = [];
let samples = 0;
for (const id of await findLogs([process.argv[2]])) {
  const batches = [];
  for await (const batch of openLog(id).batches) batches.push(batch);
  samples += batches.reduce((sum, batch) => sum + batch.length, 0);
  trips.push({ id, batches });
}

const start = performance.now();
const setup = prepare();
let alerts = 0;
for (const trip of trips) {
  await samplesOf(trip)
    .pipe(classify(setup), finishedAlerts())
    .forEach(() => {
      alerts++;
    });
}
console.log(JSON.stringify({ seconds: (performance.now() - start) / 1000, samples, alerts }));
