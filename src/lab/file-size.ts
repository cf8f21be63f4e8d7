import { InputError } from "../drive/input-error.js";

const LARGEST_FILE_MB = 100;

export function checkFileSize({ name, size }: File): void {
  if (size > LARGEST_FILE_MB * 2 ** 20) throw new InputError(`${name}: it is over ${LARGEST_FILE_MB} MB`);
}
