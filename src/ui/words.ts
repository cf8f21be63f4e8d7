/** Seconds from a trip's start, as 4:07 or 1:04:07, with `decimals` places of a second. */
export function clockTime(seconds: number, decimals = 0): string {
  const scale = 10 ** decimals;
  const rounded = Math.floor(seconds * scale + 1e-6) / scale;
  const minutes = Math.floor(rounded / 60);
  const rest = (rounded % 60).toFixed(decimals).padStart(decimals > 0 ? 3 + decimals : 2, "0");
  if (minutes < 60) return `${minutes}:${rest}`;
  return `${Math.floor(minutes / 60)}:${String(minutes % 60).padStart(2, "0")}:${rest}`;
}

export function percent(share: number): string {
  if (share > 0 && share < 0.001) return "<0.1%";
  return `${(100 * share).toFixed(share < 0.1 ? 1 : 0)}%`;
}

export function capitalise(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** To four significant digits, or a dash where there is no value. */
export function brief(value: number): string {
  return Number.isFinite(value) ? `${Number(value.toPrecision(4))}` : "–";
}

export const sortKeyOf = (name: string) => name.replace(/\d+/g, (digits) => digits.padStart(20, "0"));

/** Orders names as people count, with "lesson-9" before "lesson-10", and alike in every locale. */
export function byName(a: string, b: string): number {
  const [first, second] = [a, b].map(sortKeyOf);
  return Number(first > second) - Number(first < second);
}

export const baseName = (path: string) => path.replace(/[\\/]+$/, "").replace(/^.*[\\/]/, "");

const twoDigits = (number: number) => `${number}`.padStart(2, "0");

/** As 2027-01-31. */
export function localDay(date: Date): string {
  return `${date.getFullYear()}-${twoDigits(date.getMonth() + 1)}-${twoDigits(date.getDate())}`;
}

/** As 08:15, or 08:15:07. */
export function localTime(date: Date, hasSeconds = false): string {
  return [date.getHours(), date.getMinutes(), ...(hasSeconds ? [date.getSeconds()] : [])].map(twoDigits).join(":");
}

/** As "1 trip" or "2 trips". */
export const counted = (count: number, thing: string) => `${count} ${thing}${count === 1 ? "" : "s"}`;
