import { readdirSync, readFileSync } from "node:fs";
import { dirname, join, sep } from "node:path";
import { expect, test } from "vitest";

/** These run in a browser too. */
const PORTABLE =
  "drive cluster model roads ui ingest learn classify simulate trip report monitor logbook dashboard".split(" ");
const FOLDERS = [...PORTABLE, "node", "phone", "lab", "fleet", "cli", "index.ts"];
const BROWSER_PACKAGES =
  /^(rxjs|zod|papaparse|flatqueue|tinyqueue|p-limit|preact|@preact\/signals|preact-render-to-string|d3-array|uplot|flatbush|leaflet|fflate|saxes|nmea-simple|socket\.io-client)($|\/)/;

const folderOf = (path) => path.split(sep)[0];
const files = readdirSync("src", { recursive: true })
  .filter((path) => /\.tsx?$/.test(path))
  .map((path) => {
    const text = readFileSync(join("src", path), "utf8");
    const targets = [...text.matchAll(/(?:from |import\(?)\s*"([^"]*)"/g)].map(([, target]) => target);
    return {
      path,
      code: text.replace(/\/\*.*?\*\/|\/\/ [^\n]*/gs, ""),
      imports: targets.filter((target) => /^\..*\.js$/.test(target)).map((target) => join(dirname(path), target)),
      packages: targets.filter((target) => !target.startsWith(".")),
    };
  });

test("a folder imports only from those before it", () => {
  const placeOf = (path) => FOLDERS.indexOf(folderOf(path));
  expect(files.filter(({ path }) => placeOf(path) < 0)).toEqual([]);
  const backwards = files.flatMap(({ path, imports }) =>
    imports.filter((target) => placeOf(target) > placeOf(path)).map((target) => `${path} imports ${target}`),
  );
  expect(backwards).toEqual([]);
});

test("the portable folders use nothing that only Node has", () => {
  const uses = files
    .filter(({ path }) => PORTABLE.includes(folderOf(path)))
    .flatMap(({ path, code, packages }) =>
      [
        ...packages.filter((name) => !BROWSER_PACKAGES.test(name)),
        ...(code.match(/\b(process\.|Buffer\b|NodeJS\.|setImmediate|unref\()/g) ?? []),
      ].map((use) => `${path} uses ${use}`),
    );
  expect(uses).toEqual([]);
});

test("no files import each other in a circle, not even for types", () => {
  const stem = (path) => path.replace(/\.\w+$/, "");
  const left = new Map(files.map(({ path, imports }) => [stem(path), imports.map(stem)]));
  const isInnocent = ([file, imports]) =>
    !imports.some((target) => left.has(target)) || ![...left.values()].some((others) => others.includes(file));
  for (let next = [...left].filter(isInnocent); next.length > 0; next = [...left].filter(isInnocent))
    for (const [file] of next) left.delete(file);
  expect([...left.keys()]).toEqual([]);
});
