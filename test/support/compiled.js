// Compiles src/ once for a run, so that Node itself loads it. Vitest would turn every use of an import into a call of a
// getter, which slows the hot loops.

import { realpathSync } from "node:fs";
import { mkdir, readdir, rm, symlink, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, isAbsolute, join, relative, resolve, sep } from "node:path";
import { build } from "rolldown";

const SOURCE = resolve("src");
const COMPILED = join(realpathSync(tmpdir()), `modewatch-compiled-${process.pid}`);
export const IS_COMPILED = /modewatch-compiled-\d+/;

/** A Vite plugin, which leads a test's import of a source file to its compiled twin. */
export const importCompiled = {
  name: "import-compiled",
  enforce: "pre",
  resolveId(id, importer) {
    if (!importer || !/^\..*\.js$/.test(id)) return;
    const path = resolve(dirname(importer), id);
    if (path.startsWith(SOURCE + sep)) return join(COMPILED, relative(SOURCE, path));
  },
};

async function compile() {
  const names = (await readdir(SOURCE, { recursive: true })).filter((name) => /(?<!\.d)\.tsx?$/.test(name));
  await build({
    input: Object.fromEntries(names.map((name) => [name.replace(/\.tsx?$/, ""), join(SOURCE, name)])),
    platform: "node",
    external: (id) => !id.startsWith(".") && !isAbsolute(id) && !id.endsWith(".css"),
    moduleTypes: { ".css": "text" },
    logLevel: "silent",
    output: { dir: COMPILED, preserveModules: true, sourcemap: true },
  });
}

/** Vitest's global setup. */
export async function setup(project) {
  await teardown();
  await mkdir(COMPILED);
  await symlink(resolve("node_modules"), join(COMPILED, "node_modules"), "junction");
  await writeFile(join(COMPILED, "package.json"), '{ "type": "module" }');
  await compile();
  project.onTestsRerun(compile);
}

export const teardown = () => rm(COMPILED, { recursive: true, force: true });
