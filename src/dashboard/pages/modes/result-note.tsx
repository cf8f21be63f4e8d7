import type { CommandResult } from "../../client.js";

export function ResultNote({ result }: { result: CommandResult | undefined }) {
  return (
    <div role="status" class={`message ${result?.ok ? "quiet" : "fault"}`}>
      {result?.messages.map((message) => (
        <p key={message}>{message}</p>
      ))}
    </div>
  );
}
