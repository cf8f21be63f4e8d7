import { fromEvent, merge } from "rxjs";

/** An iPhone grants sound, motion sensors and the first wake lock only within one of these. They follow the page's own handlers. */
export const taps = merge(fromEvent(window, "click"), fromEvent(window, "keyup"));
