import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:net";
import { onTestFinished } from "vitest";
import { findProgram } from "./programs.js";

export async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await new Promise((closed) => server.close(closed));
  return port;
}

/** Starts a program that is ended with the test, and gives what ends it sooner. */
export function startProgram(name, args) {
  const child = spawn(findProgram(name), args, { stdio: "ignore" });
  const exited = once(child, "exit");
  onTestFinished(() => child.kill("SIGKILL"));
  return (signal) => child.kill(signal) && exited;
}
