// What the pool's threads can do. Each takes and gives plain data.

import type { Task } from "../../learn/task.js";
import type { Invitation } from "../../node/threads/jobs.js";
import type { FileToReport } from "../report-file.js";

export const solve = async (task: Task) => (await import("../../learn/learn.js")).solve(task);
export const reportFile = async (file: FileToReport) => (await import("../report-file.js")).reportFile(file);
export const helpCluster = async (job: Invitation) => (await import("../../node/threads/jobs.js")).help(job);
