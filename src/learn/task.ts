import type { MethodOptions } from "../cluster/methods.js";
import type { Algorithm } from "../cluster/parameters.js";
import type { Log } from "../drive/log.js";
import type { Feature } from "../model/features.js";
import type { Fuel } from "../model/fuel.js";
import { type Examples, type Lesson, taughtBy } from "./examples.js";
import { type Driving, gatherDriving } from "./gather.js";
import type { OnProgress } from "./progress.js";

export interface LearnOptions extends MethodOptions {
  /** k-means by default. */
  algorithm?: Algorithm;
  features?: readonly Feature[];
  /** The number of modes, all told. By default it is chosen from the drives. */
  k?: number;
  /** Air flow tells a petrol engine's fuel rate, but not a diesel's. A logged battery shows an electric car. */
  fuel?: Fuel;
  /** Further logs. The modes that are peculiar to them get that verdict. */
  examples?: Examples;
  /** False to inherit nothing from the built-in model. */
  prior?: boolean;
  onProgress?: OnProgress;
}

/** What is left to do once the logs are read. It is plain data, so that another thread can do it. */
export interface Task {
  driving: Driving;
  /** Of the last logs, which are the examples. */
  verdicts: Lesson["verdict"][];
  options: Omit<LearnOptions, "features" | "examples" | "onProgress">;
}

/** It reads batch by batch, and so holds nothing else up. */
export async function taskOf(logs: readonly Log[], given: LearnOptions = {}): Promise<Task> {
  const { features, examples = {}, onProgress, ...options } = given;
  const taught = taughtBy(examples);
  const driving = await gatherDriving([...logs, ...taught.map(({ log }) => log)], features, onProgress);
  return { driving, verdicts: taught.map(({ verdict }) => verdict), options };
}
