import type { InputHTMLAttributes } from "preact";
import { useEffect, useState } from "preact/hooks";

type TextOptions = Pick<InputHTMLAttributes, "placeholder" | "inputMode" | "maxLength"> & { type?: "date" };

interface FieldProps<Value> {
  label: string;
  value: Value;
  onChange: (value: Value) => void;
}

/** The text is kept as typed, so that a slip can be named and mended. */
export function NumberField({ label, value, onChange }: FieldProps<string>) {
  return (
    <label class="field">
      {label}
      <input
        inputMode="decimal"
        placeholder="auto"
        value={value}
        onInput={(event) => onChange(event.currentTarget.value)}
      />
    </label>
  );
}

/** Undefined for an empty field. */
export function numberIn(text: string, name: string): number | undefined {
  if (text.trim() === "") return undefined;
  if (/^[1-9]\d{0,2},\d{3}$/.test(text.trim()))
    throw new Error(`write ${name} without a thousands separator, or with a decimal point`);
  const value = Number(text.replace(",", "."));
  if (Number.isNaN(value)) throw new Error(`${name} must be a number, not “${text}”`);
  return value;
}

export function Select<Value extends string>({
  label,
  value,
  onChange,
  options,
  titles,
}: FieldProps<Value> & { options: readonly Value[]; titles?: Record<string, string> }) {
  return (
    <label class="field">
      {label}
      <select aria-label={label} value={value} onChange={(event) => onChange(event.currentTarget.value as Value)}>
        {options.map((option) => (
          <option key={option} value={option}>
            {titles && Object.hasOwn(titles, option) ? titles[option] : option}
          </option>
        ))}
      </select>
    </label>
  );
}

export function Checkbox({ label, value, onChange }: FieldProps<boolean>) {
  return (
    <label class="tick">
      <input type="checkbox" checked={value} onChange={(event) => onChange(event.currentTarget.checked)} />
      {label}
    </label>
  );
}

/** It tells of a change once the user has finished with it. */
export function TextField({ label, value, onChange, ...input }: FieldProps<string> & TextOptions) {
  const [typed, setTyped] = useState(value);
  useEffect(() => setTyped(value), [value]);
  return (
    <label class="field">
      {label}
      <input
        {...(input as InputHTMLAttributes<HTMLInputElement>)}
        value={typed}
        onInput={(event) => setTyped(event.currentTarget.value)}
        onChange={(event) => onChange(event.currentTarget.value)}
      />
    </label>
  );
}
