// Simulates recordings/ anew, and learns the built-in model from them.
import { execFileSync } from "node:child_process";
import { mkdirSync } from "node:fs";

const RECORDINGS = {
  demo: "--route country --seconds 150 --episodes 5 --rate 20",
  "commute-calm": "--route mixed --seconds 1500",
  "commute-aggressive": "--route mixed --style aggressive --seconds 1200 --episodes 12",
  "town-calm": "--route town --seconds 900",
  "town-aggressive": "--route town --style aggressive --seconds 900 --episodes 12",
  "country-aggressive": "--route country --style aggressive --seconds 600 --episodes 9",
  "motorway-dongle": "--route motorway --logger obd --seconds 900 --rate 2",
  "motorway-aggressive": "--route motorway --style aggressive --seconds 400 --episodes 4",
  "traffic-dongle": "--route traffic --logger obd --seconds 600 --rate 2",
  parking: "--route parking --seconds 120",
  "country-racing": "--route country --style racing --seconds 600 --episodes 16",
};

const modewatch = (...args) => execFileSync(process.execPath, ["dist/modewatch.cjs", ...args], { stdio: "inherit" });

mkdirSync("recordings", { recursive: true });
for (const [index, [name, flags]] of Object.entries(RECORDINGS).entries()) {
  const labels = flags.includes("--episodes") ? ["--labels", `recordings/${name}.episodes.json`] : [];
  modewatch(
    "simulate",
    "--no-gps",
    ...flags.split(" "),
    "--seed",
    `${index + 1}`,
    "-o",
    `recordings/${name}.csv`,
    ...labels,
  );
}
modewatch("learn", "recordings", "--no-prior", "-o", "src/model/built-in.json");
