import { join } from "node:path";
import { thousandKilometres } from "../drives.js";
import { median, modewatch, peer, report, run, scratch } from "../harness.js";

const { folder, note } = thousandKilometres();
const model = join(scratch, "model.json");

for (const [job, logs, target] of [
  ["`learn`, whole command", folder, 6],
  ["`learn` on recordings/", "recordings"],
]) {
  report({
    job,
    ours: median(5, () => modewatch("learn", logs, "-o", model)).seconds,
    peerName: "pandas and scikit-learn",
    theirs: median(3, () => run(peer("python"), "bench/peers/learn.py", logs, model)).seconds,
    target,
    note: target ? note : "2 hours",
  });
}

report({
  job: "`report`, whole command",
  ours: median(5, () => modewatch("report", folder)).seconds,
  peerName: "`learn`",
  theirs: median(5, () => modewatch("learn", folder, "-o", model)).seconds,
  target: 1,
  note,
});

report({
  job: "start-up",
  ours: median(15, () => modewatch("--version")).seconds,
  peerName: "importing scikit-learn and pandas",
  theirs: median(5, () => run(peer("python"), "-c", "import sklearn.cluster, pandas")).seconds,
  target: 8,
});
