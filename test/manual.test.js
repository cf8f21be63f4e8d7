// Runs the manual's examples in a shell, on files and brokers that stand in for a user's.
import { cpSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { expect, test } from "vitest";
import { startBroker } from "./fleet/fleet.js";
import { DBC, LOGS } from "./ingest/parsing.js";
import { BEND, osmOf } from "./roads/maps.js";
import { COMMAND, DATA_FOLDER, scratch, serve, startProcess } from "./support/command.js";
import { describeWithProgram } from "./support/needs.js";
import { freePort } from "./support/servers.js";

const PAGES = [
  "README.md",
  "CHANGELOG.md",
  ...readdirSync("docs").flatMap((name) => (name.endsWith(".md") ? `docs/${name}` : [])),
];
const blocksOf = (page, language) =>
  [...readFileSync(page, "utf8").matchAll(/^```(\w+)\n(.*?)^```$/gms)].flatMap(([, own, text]) =>
    own === language ? [text] : [],
  );
const GUIDES = PAGES.filter((page) => page.startsWith("docs/for-"));
const commandsOf = (page) =>
  [...blocksOf(page, "sh"), ...blocksOf(page, "ini")]
    .flatMap((block) => block.split("\n"))
    .map((line) => line.replace(/^ExecStart=\S+ /, ""))
    .filter((line) => /(^|\| |^\w+=\S+ )modewatch /.test(line));

function userFolder() {
  const folder = scratch("user");
  const at = (name) => join(folder, name);
  for (const name of ["today.csv", "trip.csv", "points.csv", "my-drives/a.csv", "this-week/a.csv", "pupils/ana/a.csv"])
    cpSync("recordings/demo.csv", at(name));
  for (const name of ["my-car.json", "instructor.json"]) cpSync("src/model/built-in.json", at(name));
  for (const name of ["recordings", "node_modules"]) symlinkSync(resolve(name), at(name));
  writeFileSync(at("region.osm.pbf"), osmOf([BEND]));
  writeFileSync(at("car.dbc"), DBC);
  writeFileSync(at("frames.log"), LOGS.candump);
  return folder;
}

/** The words of a shell that runs the built command, on a free port and with no browser. */
const SHELL = `
  candump() { cat frames.log; }
  modewatch() {
    case "$1 $2" in
      demo*|replay*|monitor*|lab*|"fleet serve"|"fleet demo"|"fleet gateway"|"logbook ") set -- "$@" --port 0 --no-open
    esac
    exec "${process.execPath}" "${COMMAND}" "$@"
  }`;

const GOES_ON = /modewatch (demo|replay|lab|logbook$|fleet (worker|serve|demo|gateway|notify)|monitor [^-])/;
const READY = /https?:\/\/|Serving|Sending/;

/** In a quoted output, "…" stands for the part of a line that varies, or alone for lines that are left out. */
function patternOf(quoted) {
  const literal = (text) => text.replace(/[.*+?^${}()|[\]\\]/g, "\\$&");
  const lineOf = (line) => (line === "…" ? "(.*\n)*" : `${line.split("…").map(literal).join(".*")}\n`);
  return new RegExp(`^${quoted.trimEnd().split("\n").map(lineOf).join("")}`, "m");
}

describeWithProgram("nats-server")("a newcomer gets the quoted output in", () => {
  test.each(GUIDES)("%s", async (page) => {
    const [cwd, env] = [scratch("user"), { ...process.env, XDG_DATA_HOME: scratch("data") }];
    mkdirSync(cwd);
    const text = readFileSync(page, "utf8");
    const nats = text.includes("--nats") ? (await startBroker()).url : "";
    const start = (line) =>
      startProcess("bash", ["-c", `${SHELL}\n${line.replace("nats://127.0.0.1:4222", nats)}`], { cwd, env });
    async function outputOf(line) {
      const running = start(line);
      expect(await running.exited, `${line}\n${running.stderr}`).toBe(0);
      return running.stdout;
    }
    const servers = [];
    let [last, output] = ["", ""];
    for (const [, language, block] of text.matchAll(/^```(\w+)\n(.*?)^```$/gms)) {
      if (language === "text") {
        // A worker rates a trip a moment after it has been delivered.
        if (last.includes("fleet ranking")) await expect.poll(() => outputOf(last)).toMatch(patternOf(block));
        else expect(output).toMatch(patternOf(block));
        continue;
      }
      for (last of block.match(/^(modewatch|mkdir) .*/gm) ?? []) {
        if (GOES_ON.test(last)) {
          const server = start(last);
          await expect.poll(() => server.stderr, { message: last }).toMatch(READY);
          if (last.includes("--nats")) servers.push(server);
          else server.child.kill("SIGINT");
        } else output = await outputOf(last);
      }
    }
    for (const server of servers) {
      server.child.kill("SIGINT");
      expect(await server.exited).toBe(0);
    }
  });
});

describeWithProgram("nats-server")("the commands in", () => {
  test.each(PAGES.filter((page) => !GUIDES.includes(page) && commandsOf(page).length > 0))("%s", async (page) => {
    const [cwd, env] = [userFolder(), { ...process.env, XDG_DATA_HOME: scratch("data") }];
    const nats = commandsOf(page).some((line) => line.includes("--nats")) ? (await startBroker()).url : "";
    for (const written of commandsOf(page)) {
      const line = written
        .replace("nats://127.0.0.1:4222", nats)
        .replaceAll("broker:1883", `127.0.0.1:${await freePort()}`)
        .replace(/https:\/\/(hooks.slack.com|ntfy.sh)/, `http://127.0.0.1:${await freePort()}`)
        .replace(/\/dev\/\w+/, "dongle");
      const running = startProcess("bash", ["-c", `${SHELL}\n${line}`], { cwd, env });
      if (GOES_ON.test(line)) {
        await expect.poll(() => running.stderr, { message: written }).toMatch(READY);
        running.child.kill("SIGINT");
      }
      expect(await running.exited, `${written}\n${running.stderr}`).toBe(0);
    }
  });
});

test.each([[[]], [["--lan"]]])("the manual's program pushes a sample to monitor %j", async (flags) => {
  const [cwd, drives] = [userFolder(), scratch("drives")];
  const monitor = await serve(["monitor", "push", "--record", drives, ...flags]);
  const url = monitor.url.replace(/\/\/[^:]+:/, "//127.0.0.1:");
  const [plain, secure] = blocksOf("docs/cars.md", "js");
  const program = flags.length > 0 ? plain.replace(/^const monitor.*\n/m, secure) : plain;
  if (flags.length > 0) cpSync(join(DATA_FOLDER, "modewatch/keys/certificate.pem"), join(cwd, "certificate.pem"));
  writeFileSync(join(cwd, "push.mjs"), program.replace(/https?:[^"]+/, url));
  startProcess(process.execPath, ["push.mjs"], { cwd });
  await expect.poll(() => readFileSync(join(drives, readdirSync(drives)[0]), "utf8")).toContain("\n12.5,48,");
});

test.each(PAGES)("every link in %s leads somewhere", (page) => {
  const anchorsOf = (path) =>
    [...readFileSync(path, "utf8").matchAll(/^#+ (.*)/gm)].map(([, title]) =>
      title
        .toLowerCase()
        .replace(/[^\w ]/g, "")
        .replaceAll(" ", "-"),
    );
  for (const [, file, anchor] of readFileSync(page, "utf8").matchAll(/\]\((?!http)([^)#]*)#?([^)]*)\)/g)) {
    const anchors = anchorsOf(file ? join(page, "..", file) : page);
    if (anchor) expect(anchors).toContain(anchor);
  }
});
