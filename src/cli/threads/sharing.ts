import { THREADS, threadPool } from "../../node/threads/pool.js";
import type * as tasks from "./tasks.js";

type Tasks = typeof tasks;
type Input<Name extends keyof Tasks> = Parameters<Tasks[Name]>[0];
type Output<Name extends keyof Tasks> = Awaited<ReturnType<Tasks[Name]>>;

export async function inThread<Name extends keyof Tasks>(name: Name, input: Input<Name>): Promise<Output<Name>> {
  return (await threadPool()).run(input, { name });
}

/** Shares inputs between the pool and this thread, which does the same task `here`. The results are in their order. */
export async function shareOut<Name extends keyof Tasks>(
  name: Name,
  inputs: readonly Input<Name>[],
  here: (input: Input<Name>) => Promise<Output<Name>>,
): Promise<Output<Name>[]> {
  const outputs: Output<Name>[] = [];
  let next = 0;
  const drain = async (work: typeof here) => {
    for (let at = next++; at < inputs.length; at = next++) outputs[at] = await work(inputs[at]);
  };
  await Promise.all([drain(here), ...Array.from({ length: THREADS }, () => drain((input) => inThread(name, input)))]);
  return outputs;
}
