import { useEffect, useState } from "preact/hooks";
import { goTo } from "../../../ui/router.js";
import type { Client, CommandResult } from "../../client.js";

export interface DroppedLogs {
  files: File[];
  isBusy: boolean;
  result: CommandResult | undefined;
  choose(files: Iterable<File>): void;
  use(purpose: "learn" | "replay"): Promise<void>;
}

/** Files dropped anywhere on the page, or chosen, and what becomes of them. */
export function useDroppedLogs(client: Client): DroppedLogs {
  const [files, setFiles] = useState<File[]>([]);
  const [isBusy, setBusy] = useState(false);
  const [result, setResult] = useState<CommandResult>();
  const choose = (chosen: Iterable<File>) => {
    setFiles([...chosen]);
    setResult(undefined);
  };

  useEffect(() => {
    addEventListener("dragover", (event) => event.preventDefault());
    addEventListener("drop", (event) => {
      event.preventDefault();
      if (!event.dataTransfer?.files.length) return;
      choose(event.dataTransfer.files);
      goTo("modes");
    });
  }, []);

  async function use(purpose: "learn" | "replay"): Promise<void> {
    setBusy(true);
    setResult(undefined);
    const answer = await client.send({ type: purpose, files });
    setResult(answer);
    if (answer.ok && purpose === "replay") goTo("trip");
    setBusy(false);
  }

  return { files, isBusy, result, choose, use };
}
