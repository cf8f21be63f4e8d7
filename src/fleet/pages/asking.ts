import { useEffect, useState } from "preact/hooks";
import type { LogbookClient } from "../../dashboard/client.js";
import { SERVED_LOGBOOK } from "../../dashboard/served-logbook.js";
import { tripOfAlert } from "../../trip/logbook.js";
import { addressOf } from "../../ui/router.js";

const PATIENCE_MILLISECONDS = 5000;

/** A fleet knows no roads, which is all that the logbook's views would send for. */
export const FLEET: LogbookClient = {
  isShared: true,
  logbook: async () => SERVED_LOGBOOK,
  send: async () => ({ ok: true, messages: [] }),
};

export function addressOfAlert(id: string): string {
  const trip = tripOfAlert(id);
  return addressOf("logbook", { trip, alert: id.slice(trip.length + 1) });
}

/** The server's answer, asked for again and again. A `fault` takes its place while there is none. */
export function usePolled<Answer>(path: string, milliseconds: number): { value?: Answer; fault?: string } {
  const [answer, setAnswer] = useState<{ value?: Answer; fault?: string }>({});
  useEffect(() => {
    let isWanted = true;
    const poll = async () => {
      if (!isWanted) return;
      const fresh = await fetch(path, { signal: AbortSignal.timeout(PATIENCE_MILLISECONDS) })
        .then(async (response) =>
          response.status === 400 ? { fault: await response.text() } : { value: await response.json() },
        )
        .catch(() => ({ fault: "No data: the server or its broker does not answer." }));
      if (isWanted) setAnswer(fresh);
      setTimeout(poll, milliseconds);
    };
    void poll();
    return () => {
      isWanted = false;
    };
  }, [path]);
  return answer;
}
