// Runs the built command again and again in one process, as most of a short run goes on compiling its code.
// A request is a line of arguments, parted by tabs. The answer is a line with the status, and then the output.
const { readFileSync } = require("node:fs");
const Module = require("node:module");
const { createServer } = require("node:net");

const path = process.argv[2];

// The bundle runs once as it loads, and its other files find it in the cache.
process.argv = [process.execPath, path, "--version"];
const bundle = Object.assign(new Module(path), { filename: path, paths: Module._nodeModulePaths(path) });
require.cache[path] = bundle;
bundle._compile(`${readFileSync(path, "utf8")}\nexports.createProgram = createProgram;`, path);
bundle.loaded = true;

async function answer(args) {
  const output = [];
  process.stdout.write = (text) => output.push(text) > 0;
  try {
    await bundle.exports.createProgram().parseAsync(args, { from: "user" });
    return `${process.exitCode ?? 0}\n${output.join("")}`;
  } catch (error) {
    return `1\n${error.stack}`;
  }
}

let turn = Promise.resolve();
const server = createServer((socket) => {
  let request = "";
  socket.setEncoding("utf8").on("data", (text) => {
    request += text;
    if (request.endsWith("\n"))
      turn = turn.then(async () => socket.end(await answer(request.slice(0, -1).split("\t"))));
  });
});
server.listen(0, "127.0.0.1", () => process.send(server.address().port));
process.on("disconnect", () => process.exit());
