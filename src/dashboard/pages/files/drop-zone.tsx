import type { ComponentChildren } from "preact";
import { FileButton } from "../../../ui/file-button.js";
import { ResultNote } from "../result-note.js";
import { ColumnPicker } from "./column-picker.js";
import type { DroppedLogs } from "./dropped-logs.js";
import "./files.css";

interface Props {
  label: string;
  dropped: DroppedLogs;
  /** What can be done with the files. */
  children?: ComponentChildren;
}

export function DropZone({ label, dropped, children }: Props) {
  const { files, action, choose } = dropped;
  const names = files.length > 3 ? `${files.length} files` : files.map(({ name }) => name).join(", ");
  return (
    <section class="card drop screen-only" aria-busy={action.isBusy}>
      <div class="row">
        <FileButton label={label} takes="many" onFiles={choose} />
        <p class="message">
          {names || "or drop logs or a model on this page. CAN logs need their DBC file with them."}
        </p>
        {children}
      </div>
      <ResultNote action={action} />
      {action.result?.columns && <ColumnPicker columns={action.result.columns} dropped={dropped} />}
    </section>
  );
}
