import { readdirSync, readFileSync } from "node:fs";
import { dirname, join, sep } from "node:path";
import { expect, test } from "vitest";

const LAYERS = [
  ["drive", "cluster"],
  ["model", "ui"],
  ["ingest", "learn", "classify", "simulate"],
  ["report"],
  ["monitor"],
  ["dashboard"],
  ["lab", "fleet"],
  ["cli", "index.ts"],
];
const folderOf = (path) => path.split(sep)[0];
const layerOf = (path) => LAYERS.findIndex((folders) => folders.includes(folderOf(path)));

test("a folder imports only from the layers before its own", () => {
  const files = readdirSync("src", { recursive: true }).filter((path) => /\.tsx?$/.test(path));
  expect(files.filter((path) => layerOf(path) < 0)).toEqual([]);
  const backwards = files.flatMap((path) =>
    [...readFileSync(join("src", path), "utf8").matchAll(/(?:from |import\(?) ?"(\.[^"]*)"/g)]
      .map(([, target]) => join(dirname(path), target))
      .filter((target) => folderOf(target) !== folderOf(path) && layerOf(target) >= layerOf(path))
      .map((target) => `${path} imports ${target}`),
  );
  expect(backwards).toEqual([]);
});
