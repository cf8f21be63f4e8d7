import { fileURLToPath } from "node:url";

// Every part of the bundle lies directly in dist/.
export const pagesFolder = (name: string) => fileURLToPath(new URL(`pages/${name}`, import.meta.url));
export const RECORDINGS_FOLDER = fileURLToPath(new URL("../recordings", import.meta.url));
