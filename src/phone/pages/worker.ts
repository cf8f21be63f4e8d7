import { expose } from "comlink";
import { solve } from "../../learn/learn.js";

export type Learner = typeof solve;

expose(solve);
