// Bundles the command, the library and the pages into dist/.
import { chmod, rm } from "node:fs/promises";
import { build } from "esbuild";

await rm("dist", { recursive: true, force: true });
const shared = { bundle: true, format: "esm", outdir: "dist", logLevel: "warning" };
const forNode = { ...shared, platform: "node", target: "node20" };

await Promise.all([
  // What every run needs is bundled, for a quick start. The rest is split off, and loaded on use.
  build({
    ...forNode,
    entryPoints: { modewatch: "src/cli/main.ts" },
    splitting: true,
    external: ["socket.io", "open", "mqtt", "serialport", "selfsigned", "@nats-io/*"],
    // RxJS gives Node its CommonJS build, from which nothing unused can be dropped.
    alias: { rxjs: "./node_modules/rxjs/dist/esm/index.js" },
    banner: {
      js: '#!/usr/bin/env node\nimport { createRequire } from "node:module";\nconst require = createRequire(import.meta.url), __filename = import.meta.filename;',
    },
  }),
  build({ ...forNode, entryPoints: { index: "src/index.ts" }, packages: "external" }),
  build({ ...shared, entryPoints: { cluster: "src/cluster/index.ts" }, platform: "neutral", target: "es2022" }),
  ...Object.entries({ dashboard: [], fleet: [], lab: ["worker.ts"] }).map(([name, more]) =>
    build({
      ...shared,
      entryPoints: ["src/ui/index.html", ...["app.tsx", ...more].map((file) => `src/${name}/pages/${file}`)],
      entryNames: "[name]",
      outdir: `dist/pages/${name}`,
      loader: { ".html": "copy" },
      target: ["chrome100", "safari16", "firefox115"],
      minify: true,
    }),
  ),
]);
await chmod("dist/modewatch.js", 0o755);
