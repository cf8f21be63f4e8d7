// A whole monitor and its dashboard, for a page that has no server.
import { concat, from, NEVER, of } from "rxjs";
import { prepare } from "../../src/classify/setup.js";
import { showDashboard } from "../../src/dashboard/pages/dashboard.js";
import { Session } from "../../src/dashboard/session.js";
import { LogParser } from "../../src/ingest/log-parser.js";
import { fanOut, watch } from "../../src/monitor/monitor.js";

const { tracker, calmGrip, ...settings } = prepare();
const models = new Map();
const session = new Session(settings, {
  changeModel: async (path, change) => models.set(path, change(models.get(path))).get(path),
  adoptModel: async (model) => models.set("this page", model) && "this page",
});
showDashboard(session);

window.heard = [];
session.events.subscribe(({ type, alert }) => type === "alert" && window.heard.push(alert));
window.play = (speed) => session.control({ speed });
window.watchLive = (text) => {
  const samples = concat(from(new LogParser("live").push(new TextEncoder().encode(text))), NEVER);
  watch({ id: "live", samples }, of(settings), console.log).pipe(fanOut(session.show)).subscribe();
};
