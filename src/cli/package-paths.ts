import { join } from "node:path";

// Every part of the bundle lies directly in dist/.
export const pagesFolder = (name: string) => join(import.meta.dirname, "pages", name);
export const RECORDINGS_FOLDER = join(import.meta.dirname, "..", "recordings");
