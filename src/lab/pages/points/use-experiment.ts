import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { countOf, type Points } from "../../../cluster/points.js";
import type { Scene } from "../../points/experiment.js";
import { useWorker } from "../use-worker.js";
import { choiceFrom, type Form, isSameForm } from "./method-form.js";

/** Runs a form's method in a worker. The last scene stays until there is a new one, a cancel, or other points. */
export function useExperiment(points: Points, form: Form) {
  const worker = useWorker();
  const [shown, setShown] = useState<{ points: Points; form: Form; scene: Scene }>();
  /** The experiment that the worker holds, if it can be taken further or cut. */
  const held = useRef<{ points: Points; form: Form; isFinished: boolean }>(undefined);
  const wantedLevel = useRef<number>(undefined);
  const current = shown?.points === points ? shown : undefined;

  /** The form of the run that was started last. */
  const started = useRef(form);
  const [isCancelled, setCancelled] = useState(false);

  const stop = () => {
    worker.cancel();
    held.current = wantedLevel.current = undefined;
  };
  const cancel = () => {
    stop();
    setShown(undefined);
    setCancelled(true);
  };
  // Work on points that are gone would only keep the worker from the new ones.
  useLayoutEffect(() => {
    if (worker.isBusy || worker.fault) stop();
    setCancelled(false);
  }, [points]);

  const advance = (pace: "step" | "finish") => {
    if (worker.isBusy && isSameForm(started.current, form)) return;
    if (worker.isBusy) stop();
    started.current = form;
    setCancelled(false);
    void worker.run(async (jobs) => {
      if (countOf(points) === 0) throw new Error("there are no points yet");
      const goesOn = held.current?.points === points && isSameForm(held.current.form, form) && !held.current.isFinished;
      const choice = choiceFrom(form);
      held.current = undefined;
      if (!goesOn) await jobs.begin(points, choice);
      const scene = await jobs[pace]();
      held.current = { points, form, isFinished: scene.result !== undefined };
      setShown({ points, form, scene });
    });
  };

  /** Of the levels that are asked for while one is being worked out, only the last is. */
  const cut = (level: number) => {
    const isCutting = wantedLevel.current !== undefined;
    if (!current || (worker.isBusy && !isCutting)) return;
    wantedLevel.current = level;
    if (isCutting) return;
    void worker.run(async (jobs) => {
      try {
        if (!held.current) {
          await jobs.begin(points, choiceFrom(current.form));
          await jobs.finish();
          held.current = { ...current, isFinished: true };
        }
        for (let done: number | undefined; done !== wantedLevel.current;) {
          done = wantedLevel.current as number;
          setShown({ ...current, scene: await jobs.cut(done) });
        }
      } finally {
        wantedLevel.current = undefined;
      }
    });
  };

  return { worker, shown: current, isCancelled, advance, cut, cancel };
}
