// Runs every suite, or those named: npm run bench -- learn pipeline
import { readdirSync } from "node:fs";
import { cpus } from "node:os";
import { printHeader } from "./harness.js";

const all = readdirSync(new URL("suites", import.meta.url)).map((file) => file.replace(/\.js$/, ""));
const wanted = process.argv.slice(2);
const unknown = wanted.find((name) => !all.includes(name));
if (unknown) throw new Error(`There is no suite "${unknown}", only ${all.join(", ")}`);

console.log(`${cpus().length} cores of ${cpus()[0].model}, Node ${process.version}\n`);
printHeader();
for (const suite of wanted.length > 0 ? wanted : all) await import(`./suites/${suite}.js`);
