import { useEffect, useState } from "preact/hooks";
import type { CommandResult } from "../client.js";
import { failure } from "../client.js";

export interface Action {
  isBusy: boolean;
  result: CommandResult | undefined;
  /** How many have ended, so that what they changed can be fetched again. */
  ended: number;
  run(work: () => Promise<CommandResult | undefined> | Promise<void>): Promise<CommandResult | undefined>;
}

/** Something that the user sets going, and how it went. */
export function useAction(): Action {
  const [isBusy, setBusy] = useState(false);
  const [result, setResult] = useState<CommandResult>();
  const [ended, setEnded] = useState(0);
  const run: Action["run"] = async (work) => {
    setBusy(true);
    setResult(undefined);
    const answer = (await work().catch(failure)) ?? undefined;
    setResult(answer);
    setBusy(false);
    setEnded((count) => count + 1);
    return answer;
  };
  return { isBusy, result, ended, run };
}

/** What `load` gives, fetched anew when the inputs change. The last answer stays up meanwhile. */
export function useLoaded<Value>(load: () => Promise<Value>, inputs: unknown[]): { value?: Value; fault?: string } {
  const [loaded, setLoaded] = useState<{ value?: Value; fault?: string }>({});
  useEffect(() => {
    let isWanted = true;
    load().then(
      (value) => isWanted && setLoaded({ value }),
      (error: Error) => isWanted && setLoaded({ fault: error.message }),
    );
    return () => {
      isWanted = false;
    };
  }, inputs);
  return loaded;
}
