// Preloaded into a command, to learn its peak memory and, with --expose-gc, what it holds on to as it runs. In MB.
const held = [];
if (globalThis.gc) {
  const sampling = setInterval(() => {
    globalThis.gc();
    const { heapUsed, arrayBuffers } = process.memoryUsage();
    held.push((heapUsed + arrayBuffers) / 2 ** 20);
  }, 500).unref();
  // What follows is the filing of the recording in the logbook, which holds a whole trip's seconds.
  const write = process.stderr.write.bind(process.stderr);
  process.stderr.write = (text, ...rest) => {
    if (`${text}`.startsWith("Recorded")) clearInterval(sampling);
    return write(text, ...rest);
  };
}
process.on("exit", () =>
  require("node:fs").writeSync(3, JSON.stringify({ megabytes: process.resourceUsage().maxRSS / 1024, held })),
);
