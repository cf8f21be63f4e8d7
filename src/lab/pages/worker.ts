import { expose } from "comlink";
import type { Points } from "../../cluster/points.js";
import { group, rankByLikeness, sortByColour } from "../images/album.js";
import { decodeSmall, decodeWhole } from "../images/decode.js";
import { drawScenes } from "../images/scenes.js";
import { type PixelChannels, segment } from "../images/segment.js";
import { type Choice, Experiment } from "../points/experiment.js";
import { generate } from "../points/shapes.js";
import { readSheets } from "../points/sheet.js";

let experiment: Experiment;

const jobs = {
  generate,
  readSheets,
  begin(points: Points, choice: Choice): void {
    experiment = new Experiment(points, choice);
  },
  step: () => experiment.step(),
  finish: () => experiment.finish(),
  cut: (level: number) => experiment.cut(level),
  drawScenes,
  decodeSmall,
  segment: async (file: File, k: number, channels: PixelChannels) => segment(await decodeWhole(file), k, channels),
  group,
  rankByLikeness,
  sortByColour,
};
export type Jobs = typeof jobs;

expose(jobs);
