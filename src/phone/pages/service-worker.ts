// Keeps the app for use offline. A new version waits until every window of the old one is closed, so no drive is cut short.

import { precacheAndRoute } from "workbox-precaching";

/** The build fills it in. */
declare const FILES: { url: string; revision: string }[];
declare const clients: { claim(): Promise<void> };

precacheAndRoute(FILES, { ignoreURLParametersMatching: [/./] });
addEventListener("activate", () => void clients.claim());
