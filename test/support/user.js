import { join } from "node:path";
import { expect } from "vitest";
import { jsonLines, scratch, serve, start } from "./command.js";

/** Someone with a data folder of their own. */
export function newUser() {
  const env = { XDG_DATA_HOME: scratch("data") };
  const user = {
    env,
    folder: join(env.XDG_DATA_HOME, "modewatch"),
    start: (args) => start(args, env),
    serve: (args) => serve(args, env),
    async run(...args) {
      const running = start(args, env);
      return { status: await running.exited, stdout: running.stdout, stderr: running.stderr };
    },
    async succeed(...args) {
      const { status, stdout, stderr } = await user.run(...args);
      expect(status, stderr).toBe(0);
      return stdout;
    },
    json: async (...args) => jsonLines(await user.succeed(...args, "--json")),
    trips: () => user.json("logbook", "list"),
  };
  return user;
}
