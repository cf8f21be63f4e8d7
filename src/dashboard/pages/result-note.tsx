import type { Action } from "./use-action.js";

export function ResultNote({ action: { isBusy, result } }: { action: Pick<Action, "isBusy" | "result"> }) {
  return (
    <div role="status" class={`message ${result?.ok === false ? "fault" : "quiet"}`}>
      {(isBusy ? ["Working…"] : result?.messages)?.map((message) => (
        <p key={message}>{message}</p>
      ))}
    </div>
  );
}
