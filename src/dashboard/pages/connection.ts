import { useEffect, useState } from "preact/hooks";
import { io, type Socket } from "socket.io-client";
import { applyUpdate, HEARTBEAT_MILLISECONDS, NO_DATA, type ServerEvents, type Snapshot } from "../protocol.js";

/** socket.io takes 45 s to notice a dead link, far too long to go on showing "safe". */
const LOST_MILLISECONDS = 3 * HEARTBEAT_MILLISECONDS;
const NOTHING_YET: Snapshot = { source: "", units: "km/h", status: NO_DATA, points: [], alerts: [], ended: false };

/** The server's present state. It turns to no-data when the server is lost. */
export function useConnection(): Snapshot & { connected: boolean } {
  const [snapshot, setSnapshot] = useState(NOTHING_YET);
  const [connected, setConnected] = useState(false);

  useEffect(() => {
    const socket: Socket<ServerEvents> = io({ transports: ["websocket"], reconnectionDelayMax: 2000 });
    let watchdog: ReturnType<typeof setTimeout> | undefined;
    socket.onAny(() => {
      setConnected(true);
      clearTimeout(watchdog);
      watchdog = setTimeout(() => setConnected(false), LOST_MILLISECONDS);
    });
    socket.on("snapshot", setSnapshot);
    socket.on("update", (update) => setSnapshot((before) => applyUpdate(before, update)));
    socket.on("disconnect", () => setConnected(false));
    return () => void socket.close();
  }, []);

  return { ...snapshot, connected, status: connected ? snapshot.status : NO_DATA };
}
