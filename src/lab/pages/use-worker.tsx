import { type Remote, wrap } from "comlink";
import { useEffect, useRef, useState } from "preact/hooks";
import { capitalise } from "../../ui/words.js";
import type { Jobs } from "./worker.js";

export interface Helper {
  isBusy: boolean;
  fault: string;
  /** What the task throws becomes the fault. */
  run(task: (jobs: Remote<Jobs>) => Promise<unknown>): Promise<void>;
  /** Ends the worker. A task that was waiting for it never goes on. */
  cancel(): void;
}

/** A web worker of one's own, started on first use. */
export function useWorker(): Helper {
  const started = useRef<{ worker: Worker; jobs: Remote<Jobs> }>(undefined);
  const [running, setRunning] = useState(0);
  const [fault, setFault] = useState("");
  const cancel = () => {
    started.current?.worker.terminate();
    started.current = undefined;
    setRunning(0);
    setFault("");
  };
  useEffect(() => cancel, []);

  const run: Helper["run"] = async (task) => {
    if (!started.current) {
      const worker = new Worker("worker.js", { type: "module" });
      worker.onerror = () => {
        cancel();
        setFault("the worker could not run. Is modewatch lab still running?");
      };
      started.current = { worker, jobs: wrap<Jobs>(worker) };
    }
    setFault("");
    setRunning((count) => count + 1);
    await task(started.current.jobs).catch((error: Error) => setFault(error.message));
    setRunning((count) => Math.max(0, count - 1));
  };
  return { isBusy: running > 0, fault, run, cancel };
}

export function Fault({ helper: { fault } }: { helper: Helper }) {
  return fault ? (
    <p class="message fault" role="alert">
      {/^\S*\./.test(fault) ? fault : capitalise(fault)}
    </p>
  ) : null;
}

export function CancelButton({ helper, onCancel }: { helper: Helper; onCancel?: () => void }) {
  const cancel = () => {
    helper.cancel();
    onCancel?.();
  };
  return (
    <button type="button" disabled={!helper.isBusy} onClick={cancel}>
      Cancel
    </button>
  );
}
