import { fileURLToPath } from "node:url";

// Every part of the bundle lies directly in dist/.
export const PAGES_FOLDER = fileURLToPath(new URL("pages/dashboard", import.meta.url));
export const RECORDINGS_FOLDER = fileURLToPath(new URL("../recordings", import.meta.url));
