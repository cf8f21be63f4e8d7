import { useEffect, useState } from "preact/hooks";
import { LARGEST_UPLOAD_MB, type Outcome } from "../../protocol.js";
import type { Connection } from "../connection.js";

export interface DroppedLogs {
  files: File[];
  isBusy: boolean;
  outcome: Outcome | undefined;
  choose(files: Iterable<File>): void;
  use(purpose: "learn" | "replay"): Promise<void>;
}

/** Files dropped anywhere on the page, or chosen, and what becomes of them. */
export function useDroppedLogs(connection: Connection): DroppedLogs {
  const [files, setFiles] = useState<File[]>([]);
  const [isBusy, setBusy] = useState(false);
  const [outcome, setOutcome] = useState<Outcome>();
  const choose = (chosen: Iterable<File>) => {
    setFiles([...chosen]);
    setOutcome(undefined);
  };

  useEffect(() => {
    addEventListener("dragover", (event) => event.preventDefault());
    addEventListener("drop", (event) => {
      event.preventDefault();
      if (!event.dataTransfer?.files.length) return;
      choose(event.dataTransfer.files);
      location.hash = "modes";
    });
  }, []);

  async function use(purpose: "learn" | "replay"): Promise<void> {
    setBusy(true);
    setOutcome(undefined);
    try {
      const uploads: string[] = [];
      for (const file of files) uploads.push(await upload(file));
      const result = await connection.send({ type: purpose, uploads });
      setOutcome(result);
      if (result.ok && purpose === "replay") location.hash = "trip";
    } catch (error) {
      setOutcome({ ok: false, messages: [(error as Error).message] });
    }
    setBusy(false);
  }

  return { files, isBusy, outcome, choose, use };
}

async function upload(file: File): Promise<string> {
  if (file.size > LARGEST_UPLOAD_MB * 2 ** 20)
    throw new Error(`${file.name}: a dropped file may be ${LARGEST_UPLOAD_MB} MB at most`);
  const response = await fetch(`upload?${new URLSearchParams({ name: file.name })}`, { method: "POST", body: file });
  if (!response.ok) throw new Error(await response.text());
  return response.text();
}
