/** A user's text, made short and harmless enough for a one-line message. */
export function quote(text: string): string {
  return JSON.stringify(text.length > 48 ? `${text.slice(0, 48)}…` : text);
}

export function quoteSome(texts: readonly string[], most = 6): string {
  return texts.slice(0, most).map(quote).join(", ") + (texts.length > most ? ", …" : "");
}

/** A `--map` flag that can be pasted into a shell. */
export function mapFlag(channel: string, source: string, unit?: string): string {
  const value = `${channel}=${source.replace(/\p{Cc}/gu, " ")}${unit ? `:${unit}` : ""}`;
  return `--map ${/^[\w=:./%-]+$/.test(value) ? value : `'${value.replaceAll("'", "'\\''")}'`}`;
}
