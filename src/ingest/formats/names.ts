import { CHANNELS, type Channel, COLUMNS } from "../../drive/sample.js";

/** Letter case, spaces and punctuation do not tell two names apart. */
function simplify(name: string): string {
  return name.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");
}

const CHANNEL_OF_NAME = new Map(CHANNELS.map((channel) => [simplify(COLUMNS[channel]), channel]));

export function channelNamed(name: string): Channel | undefined {
  return CHANNEL_OF_NAME.get(simplify(name));
}

/** A user's text, made short and harmless enough for a one-line message. */
export function quote(text: string): string {
  return JSON.stringify(text.length > 40 ? `${text.slice(0, 40)}…` : text);
}
