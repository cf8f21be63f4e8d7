import { expect, onTestFinished, test, vi } from "vitest";
import { EVENTS_STREAM, partitionOf, samplesStream, samplesSubject } from "../../src/fleet/names.js";
import { openStore } from "../../src/fleet/store.js";
import { modewatch } from "../support/command.js";
import { describeWithProgram } from "../support/needs.js";
import { eventually, startBroker, startWorker, storeAt } from "./fleet.js";

const STREAM = samplesStream(partitionOf("van"));
const DAY = 86_400e9;

/** With about 300 KB of one van's. */
async function startFleet() {
  const { url } = await startBroker();
  const store = await storeAt(url);
  const rows = Array.from({ length: 2000 }, (_, row) => [row / 10, 0.12345]);
  for (let count = 0; count < 10; count++)
    await store.js.publish(samplesSubject("van"), JSON.stringify({ version: 1, trip: "t", rows }));
  return { url, store, infoOf: (stream = STREAM) => store.manager.streams.info(stream) };
}

describeWithProgram("nats-server")("what a fleet keeps", () => {
  test("--keep-gb is shared among the partitions, and deletes stored drives only with --delete-excess", async () => {
    const { url, infoOf } = await startFleet();
    await startWorker(url, "--keep-gb", "0.016");
    const kept = { config: { max_bytes: 1e6, max_age: 30 * DAY }, state: { messages: 10 } };
    expect(await infoOf()).toMatchObject(kept);

    const refused = await modewatch(["fleet", "worker", "--nats", url, "--keep-gb", "0.002", "--keep-days", "9"]);
    expect(refused).toMatchObject({ status: 2, stderr: expect.stringMatching(/need 0.007 GB.*--delete-excess/) });
    expect(await infoOf()).toMatchObject(kept);

    await startWorker(url, "--keep-gb", "0.002", "--delete-excess");
    await eventually(async () => (await infoOf()).state.bytes).toBeLessThan(125_000);
  });

  test("a shorter time is refused while anything stored is older, and a repair brings no old limit back", async () => {
    const { store, infoOf } = await startFleet();
    const open = (wanted) => openStore(store.connection, wanted);
    const daysKept = async () => (await infoOf(EVENTS_STREAM)).config.max_age / DAY;
    vi.useFakeTimers({ toFake: ["Date"], now: Date.now() + 5 * 86_400_000 });
    onTestFinished(() => vi.useRealTimers());

    await expect(open({ keepDays: 4 })).rejects.toThrow(/would delete.*--delete-excess/);
    expect(await daysKept()).toBe(30);
    await open({ keepDays: 6 });
    const earlier = await open({ keepDays: 4, keepGb: 0.016, deleteExcess: true });
    await open({ keepDays: 4 });
    expect(await daysKept()).toBe(4);

    await open({ keepDays: 60, keepGb: 0.032 });
    await earlier.repair();
    expect((await infoOf()).config).toMatchObject({ max_age: 60 * DAY, max_bytes: 2e6 });
  });
});
