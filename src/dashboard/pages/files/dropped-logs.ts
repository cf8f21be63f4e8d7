import { useEffect, useRef, useState } from "preact/hooks";
import type { Mapping } from "../../../ingest/lexicon/mapping.js";
import { MODEL_FORMAT } from "../../../model/model.js";
import { ROADS_FORMAT } from "../../../roads/file.js";
import { goTo, route } from "../../../ui/router.js";
import type { Client, FileUse } from "../../client.js";
import type { Action } from "../use-action.js";
import { useAction } from "../use-action.js";

export interface DroppedLogs {
  files: File[];
  action: Action;
  /** The columns that the user has picked for these files. */
  mappings: Mapping[];
  setMappings(mappings: Mapping[]): void;
  choose(files: Iterable<File>): Promise<void>;
  /** Without a `use`, the last one again. */
  use(use?: FileUse): Promise<void>;
}

/** Files dropped anywhere on the page, or chosen. A model or roads are put to use at once, and in the logbook logs are added at once. */
export function useDroppedLogs(client: Client): DroppedLogs {
  const [files, setFiles] = useState<File[]>([]);
  const [mappings, setMappings] = useState<Mapping[]>([]);
  const action = useAction();
  const lastUse = useRef<FileUse>("add");

  async function send(type: FileUse, chosen: File[], picked: Mapping[]): Promise<void> {
    lastUse.current = type;
    const result = await action.run(() =>
      client.send({ type, files: chosen, mappings: picked.length > 0 ? picked : undefined }),
    );
    if (result?.ok && type === "replay") goTo("trip");
  }

  async function choose(given: Iterable<File>): Promise<void> {
    const chosen = [...given];
    const opening = await chosen[0]
      .slice(0, 200)
      .text()
      .catch(() => "");
    const isOf = (format: string) => chosen.length === 1 && opening.includes(`"${format}"`);
    const ownUse = isOf(MODEL_FORMAT) ? "model" : isOf(ROADS_FORMAT) ? "roads" : undefined;
    const isInLogbook = route.value.view === "logbook";
    setFiles(ownUse ? [] : chosen);
    setMappings([]);
    goTo(isInLogbook ? "logbook" : "modes");
    if (ownUse || isInLogbook) await send(ownUse ?? "add", chosen, []);
    else await action.run(async () => {});
  }

  useEffect(() => {
    addEventListener("dragover", (event) => event.preventDefault());
    addEventListener("drop", (event) => {
      event.preventDefault();
      if (event.dataTransfer?.files.length) void choose(event.dataTransfer.files);
    });
  }, []);

  return { files, action, mappings, setMappings, choose, use: (use = lastUse.current) => send(use, files, mappings) };
}
