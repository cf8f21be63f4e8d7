import type { Outcome } from "../../protocol.js";

export function OutcomeNote({ outcome }: { outcome: Outcome | undefined }) {
  return (
    <div role="status" class={`message ${outcome?.ok ? "quiet" : "fault"}`}>
      {outcome?.messages.map((message) => (
        <p key={message}>{message}</p>
      ))}
    </div>
  );
}
