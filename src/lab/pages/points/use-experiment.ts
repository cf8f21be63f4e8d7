import { useRef, useState } from "preact/hooks";
import { countOf, type Points } from "../../../cluster/points.js";
import type { Scene } from "../../points/experiment.js";
import { useWorker } from "../use-worker.js";
import { choiceFrom, type Form } from "./method-form.js";

/** Runs a form's method in a worker. The last scene stays until there is a new one, or other points. */
export function useExperiment(points: Points, form: Form) {
  const worker = useWorker();
  const [shown, setShown] = useState<{ points: Points; form: Form; scene: Scene }>();
  /** The experiment that the worker holds, if it can be taken further or cut. */
  const held = useRef<{ points: Points; form: Form; isFinished: boolean }>(undefined);
  const wantedLevel = useRef<number>(undefined);
  const current = shown?.points === points ? shown : undefined;

  const advance = (pace: "step" | "finish") =>
    worker.run(async (jobs) => {
      if (countOf(points) === 0) throw new Error("there are no points yet");
      const goesOn = held.current?.points === points && held.current.form === form && !held.current.isFinished;
      const choice = choiceFrom(form, points);
      held.current = undefined;
      if (!goesOn) await jobs.begin(points, choice);
      const scene = await jobs[pace]();
      held.current = { points, form, isFinished: scene.result !== undefined };
      setShown({ points, form, scene });
    });

  /** Of the levels that are asked for while one is being worked out, only the last is. */
  const cut = (level: number) => {
    const isCutting = wantedLevel.current !== undefined;
    if (!current || (worker.isBusy && !isCutting)) return;
    wantedLevel.current = level;
    if (isCutting) return;
    void worker.run(async (jobs) => {
      try {
        if (!held.current) {
          await jobs.begin(points, choiceFrom(current.form, points));
          await jobs.finish();
          held.current = { ...current, isFinished: true };
        }
        for (let done: number | undefined; done !== wantedLevel.current; ) {
          done = wantedLevel.current as number;
          setShown({ ...current, scene: await jobs.cut(done) });
        }
      } finally {
        wantedLevel.current = undefined;
      }
    });
  };

  const forget = () => {
    held.current = wantedLevel.current = undefined;
  };
  return { worker, scene: current?.scene, algorithm: current?.form.algorithm, advance, cut, forget };
}
