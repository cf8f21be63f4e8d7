import { closeSync, existsSync, openSync, readdirSync, writeSync } from "node:fs";
import { join } from "node:path";
import { from, lastValueFrom, toArray } from "rxjs";
import { classify, loadRoads, openLog, prepare } from "../../dist/index.js";
import { median, modewatch, report, reportFigure, run, SHARED, scratch } from "../harness.js";
import { COMMAND } from "../programs.js";

const SPACING = 0.0004;
const WAY_NODES = 50;

/** A grid of streets around 45°N 35°W, with one node in five on a road. */
function extractOf(nodes) {
  const [path, side] = [join(scratch, `${nodes}.osm`), Math.round(Math.sqrt(nodes))];
  const file = openSync(path, "w");
  const along = (count, text) => Array.from({ length: count }, (_, at) => text(at)).join("");
  const degrees = (centre, at) => (centre + SPACING * (at - side / 2)).toFixed(7);
  writeSync(file, '<osm version="0.6">\n');
  for (let row = 0; row < side; row++)
    writeSync(
      file,
      along(side, (at) => `<node id="${row * side + at}" lat="${degrees(45, row)}" lon="${degrees(-35, at)}"/>\n`),
    );
  for (let line = 0, id = 0; line < side; line += 10) {
    for (let start = 0; start + WAY_NODES < side; start += WAY_NODES) {
      for (const nodeAt of [(at) => line * side + at, (at) => at * side + line]) {
        const references = along(WAY_NODES + 1, (at) => `<nd ref="${nodeAt(start + at)}"/>`);
        writeSync(
          file,
          `<way id="${id++}">${references}<tag k="highway" v="residential"/><tag k="maxspeed" v="50"/></way>\n`,
        );
      }
    }
  }
  writeSync(file, "</osm>\n");
  closeSync(file);
  return path;
}

const PEAK = 'data:text/javascript,process.on("exit",()=>console.log(process.resourceUsage().maxRSS))';
function importOf(extract, nodes, what) {
  const roads = join(scratch, `${nodes}.roads`);
  const { output, seconds } = run(process.execPath, "--import", PEAK, COMMAND, "roads", extract, "-o", roads);
  const megabytes = Number(output.trim().split("\n").at(-1)) / 1024;
  reportFigure(
    `roads from ${what}, a node`,
    (1e6 * seconds) / nodes,
    "µs",
    2,
    `${nodes} nodes, ${Math.round(megabytes)} MB`,
  );
  return { roads, megabytes };
}

async function timePipeline(job, samples, roads) {
  const timeWith = (setup) =>
    median(9, () => {
      const start = performance.now();
      from(samples).pipe(classify(setup)).subscribe();
      return { seconds: (performance.now() - start) / 1000 };
    }).seconds;
  const assessments = await lastValueFrom(from(samples).pipe(classify(prepare({ roads })), toArray()));
  const limited = assessments.filter(({ speedLimit }) => speedLimit).length / samples.length;
  const theirs = timeWith(prepare());
  report({
    job,
    ours: timeWith(prepare({ roads })),
    peerName: "without roads",
    theirs,
    target: 0.33,
    note: `${Math.round(100 * limited)}% with a limit`,
  });
}

const [small, large] = [1e6, 1e7].map((nodes) => importOf(extractOf(nodes), nodes, "XML"));
reportFigure("memory for ten times the nodes", large.megabytes / small.megabytes, "×", 10);
const onGrid = Array.from({ length: 100_000 }, (_, time) => ({
  time,
  speed: 50 + Math.sin(time),
  heading: 0,
  latitude: 44.4 + (time % 9000) / 8000,
  longitude: -35 - SPACING,
}));
await timePipeline("the pipeline at 1 Hz, on a map of 10M nodes", onGrid, await loadRoads(large.roads));

const real = join(SHARED, "roads");
if (existsSync(real)) {
  const drives = readdirSync(real).flatMap((name) => (name.endsWith(".csv") ? join(real, name) : []));
  const timeOf = (...sources) => median(3, () => modewatch("roads", ...sources, "-o", join(scratch, "real.roads")));
  const samples = [];
  for (const [at, drive] of drives.filter((path) => path.includes("bayreuth")).entries())
    for await (const batch of openLog(drive).batches)
      samples.push(...batch.map((sample) => ({ ...sample, time: 1000 * at + sample.time })));
  timeOf(join(real, "bayreuth.osm.gz"));
  await timePipeline("the pipeline at 1 Hz, around Bayreuth", samples, await loadRoads(join(scratch, "real.roads")));
  report({ job: "roads from Liechtenstein's PBF", ours: timeOf(join(real, "liechtenstein.osm.pbf")).seconds });
  report({ job: `roads from ${drives.length} drives`, ours: timeOf(...drives).seconds });
}
