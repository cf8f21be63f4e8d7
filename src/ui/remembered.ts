import type { Signal } from "@preact/signals";
import { signal } from "@preact/signals";

/** A choice that this browser keeps. */
export function remembered<Value extends string>(name: string, byDefault: Value): Signal<Value> {
  const key = `modewatch-${name}`;
  const choice = signal((localStorage.getItem(key) as Value | null) ?? byDefault);
  choice.subscribe((value) => (value === byDefault ? localStorage.removeItem(key) : localStorage.setItem(key, value)));
  return choice;
}
