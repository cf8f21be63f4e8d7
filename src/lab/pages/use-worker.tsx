import { type Remote, wrap } from "comlink";
import { useEffect, useRef, useState } from "preact/hooks";
import type { Jobs } from "./worker.js";

export interface WorkerHandle {
  isBusy: boolean;
  fault: string;
  /** What the task throws becomes the fault. */
  run(task: (jobs: Remote<Jobs>) => Promise<unknown>): Promise<void>;
  /** Ends the worker. A task that was waiting for it never goes on. */
  cancel(): void;
}

/** A web worker of one's own, started on first use. */
export function useWorker(): WorkerHandle {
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

  const run: WorkerHandle["run"] = async (task) => {
    if (!started.current) {
      const worker = new Worker("worker.js", { type: "module" });
      worker.onerror = () => {
        cancel();
        setFault("The worker could not run. Is modewatch lab still running?");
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

export function Fault({ worker: { fault } }: { worker: WorkerHandle }) {
  return fault ? (
    <p class="message fault" role="alert">
      {fault}
    </p>
  ) : null;
}

/** `onCancel` takes the place of just ending the worker. */
export function CancelButton({ worker, onCancel = worker.cancel }: { worker: WorkerHandle; onCancel?: () => void }) {
  return (
    <button type="button" disabled={!worker.isBusy} onClick={onCancel}>
      Cancel
    </button>
  );
}
