// Bundles the command, the library and the pages into dist/.
import { createHash } from "node:crypto";
import { chmod, copyFile, readdir, readFile, rm, writeFile } from "node:fs/promises";
import { basename, join } from "node:path";
import { build } from "rolldown";

const { dependencies } = JSON.parse(await readFile("package.json", "utf8"));
const isPackage = (names) => (id) => names.some((name) => id === name || id.startsWith(`${name}/`));
/** Every run needs these, and one bundle starts faster than their many files. */
const INLINED = ["rxjs", "papaparse", "zod"];

/** A static host sends no policy of its own. Pictures may come from anywhere, for the map tiles that a user turns on, and a fleet that they join may be anywhere. */
const APP_HEAD = [
  `<meta http-equiv="Content-Security-Policy" content="default-src 'self'; connect-src *; img-src * data:; style-src 'self' 'unsafe-inline'">`,
  '<link rel="manifest" href="modewatch.webmanifest" crossorigin="use-credentials">',
  '<link rel="apple-touch-icon" href="icon.png">',
];

async function bundle(input, output, options) {
  const result = await build({
    input,
    platform: "node",
    moduleTypes: { ".css": "text" },
    optimization: { inlineConst: { mode: "all", pass: 3 } },
    output: { dir: "dist", comments: { jsdoc: false }, ...output },
    ...options,
  });
  return result.output.flatMap(({ moduleIds = [] }) => moduleIds);
}

/** As CommonJS it starts sooner, and V8 can see that no function is ever replaced. The heavy parts load on use. */
function bundleForNode(name, entry) {
  return bundle(
    { [name]: entry },
    {
      format: "cjs",
      strict: true,
      entryFileNames: "[name].cjs",
      chunkFileNames: `${name}-[name]-[hash].cjs`,
      codeSplitting: name === "modewatch" && { groups: [{ name: "core", tags: ["$initial"] }] },
    },
    {
      external: isPackage(Object.keys(dependencies).filter((own) => !INLINED.includes(own))),
      // RxJS gives Node its CommonJS build, from which nothing unused can be dropped.
      resolve: { alias: { rxjs: `${process.cwd()}/node_modules/rxjs/dist/esm/index.js` } },
    },
  );
}

/** Rolldown bundles no styles, so those that a page imports are joined in the order of import. */
const styles = {
  name: "styles",
  load: {
    filter: { id: /\.css$/ },
    handler: () => ({ code: "", moduleType: "js", moduleSideEffects: "no-treeshake" }),
  },
  async generateBundle(_, files) {
    const paths = files["app.js"]?.moduleIds.filter((id) => id.endsWith(".css")) ?? [];
    const texts = await Promise.all(paths.map((path) => readFile(path, "utf8")));
    if (paths.length > 0) this.emitFile({ type: "asset", fileName: "app.css", source: texts.join("\n") });
  },
};

async function bundlePage(name, ...workers) {
  const dir = `dist/pages/${name}`;
  const options = {
    platform: "browser",
    plugins: [styles],
    transform: { target: ["chrome110", "safari16", "firefox115"] },
  };
  // A page and its worker share what they both use.
  const sources = await bundle(
    ["app.tsx", ...workers].map((file) => `src/${name}/pages/${file}`),
    { dir, minify: true },
    options,
  );
  await copyFile("src/ui/index.html", `${dir}/index.html`);
  return sources;
}

/** The installable app: its page, what makes it installable, and a service worker that lists all its files. */
async function bundleApp() {
  const dir = "dist/pages/phone";
  const sources = await bundlePage("phone", "worker.ts");
  for (const file of ["src/phone/pages/icon.png", "src/phone/pages/modewatch.webmanifest"])
    await copyFile(file, join(dir, basename(file)));
  const page = await readFile(`${dir}/index.html`, "utf8");
  await writeFile(
    `${dir}/index.html`,
    page.replace("  </head>", `${APP_HEAD.map((tag) => `    ${tag}\n`).join("")}  </head>`),
  );

  const revisionOf = async (url) => ({
    url,
    revision: createHash("md5")
      .update(await readFile(join(dir, url)))
      .digest("hex"),
  });
  const FILES = JSON.stringify(await Promise.all((await readdir(dir)).sort().map(revisionOf)));
  const options = { platform: "browser", transform: { define: { FILES, "process.env.NODE_ENV": '"production"' } } };
  const worker = await bundle("src/phone/pages/service-worker.ts", { dir, format: "iife", minify: true }, options);
  await writeLicences([...sources, ...worker], dir);
  return [...sources, ...worker];
}

/** The licences of the packages whose code is now in a folder. */
async function writeLicences(sources, dir) {
  const folders = new Set(sources.flatMap((path) => /node_modules\/.*?(?<!@[^/]*)(?=\/)/.exec(path) ?? []));
  const notices = [...folders].sort().map(async (folder) => {
    const file = (await readdir(folder)).find((name) => /^licen[cs]e/i.test(name));
    const { name, license } = JSON.parse(await readFile(`${folder}/package.json`, "utf8"));
    return `# ${name}\n\n${file ? await readFile(`${folder}/${file}`, "utf8") : license}\n`;
  });
  await writeFile(`${dir}/LICENSES.txt`, (await Promise.all(notices)).join("\n"));
}

await rm("dist", { recursive: true, force: true });
const sources = await Promise.all([
  bundleForNode("modewatch", "src/cli/main.ts"),
  bundleForNode("tasks", "src/cli/threads/tasks.ts"),
  bundle({ index: "src/index.ts" }, {}, { external: isPackage(Object.keys(dependencies)) }),
  bundle({ cluster: "src/cluster/index.ts" }, {}, { platform: "neutral" }),
  bundlePage("dashboard"),
  bundleApp(),
  bundlePage("fleet"),
  bundlePage("lab", "worker.ts"),
]);
await writeLicences(sources.flat(), "dist");
await chmod("dist/modewatch.cjs", 0o755);
