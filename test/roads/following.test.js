import * as fc from "fast-check";
import { expect, test } from "vitest";
import { restoreTrip } from "../../src/index.js";
import { RoadLearner } from "../../src/roads/from-drives.js";
import { passOf } from "../../src/roads/pass.js";
import { Roads } from "../../src/roads/roads.js";
import { limitOf } from "../../src/roads/speed-limits.js";
import { tripOf } from "../support/drives.js";
import { near } from "../support/hazards.js";
import { BEND, careful, careless, driveAlong, judged, positionAt, roadsOf, STRAIGHT } from "./maps.js";

const forAnyNoise = (check) => fc.assert(fc.property(fc.nat(), check), { numRuns: 20 });

async function learnedFrom(...drives) {
  const learner = new RoadLearner();
  for (const samples of drives) learner.add(await passOf(tripOf(samples)));
  return new Roads([learner.finish()]);
}

test.each([
  ["a map", async () => roadsOf([BEND])],
  ["earlier drives", () => learnedFrom(driveAlong(BEND, careful, 1), driveAlong(BEND, careful, 2))],
])("from %s, a careless driver is warned in time and a careful one not at all", async (_, make) => {
  const roads = await make();
  await forAnyNoise((seed) => {
    const [first] = judged(driveAlong(BEND, careless, seed), roads).bends;
    expect(first).toMatchObject({ level: "caution", cause: "road", raisedAt: near(26.5, 2) });
    expect(first.advice).toMatch(/^Bend ahead: (35|40|45|50)$/);
    expect(judged(driveAlong(BEND, careful, seed), roads).bends).toEqual([]);
  });
});

test("a warning turns unsafe once only hard braking will do, also across checkpoints", () => {
  const [roads, samples] = [roadsOf([BEND]), driveAlong(BEND, () => 100)];
  const { bends } = judged(samples, roads);
  expect(bends.map(({ level }) => level)).toEqual(["caution", "unsafe"]);
  expect(judged(samples, roads, (state) => restoreTrip(JSON.parse(JSON.stringify(state)))).bends).toEqual(bends);
});

test("a bend in a slip road, or in the way that one pass of five took, is not warned of", async () => {
  const turning = driveAlong(BEND, careful);
  const usual = [1, 2, 3, 4].map((seed) => driveAlong(STRAIGHT, careless, seed));
  for (const roads of [
    roadsOf([STRAIGHT], [BEND.slice(1), { highway: "primary_link" }]),
    await learnedFrom(turning, ...usual),
  ])
    await forAnyNoise((seed) => {
      expect(judged(driveAlong(STRAIGHT, careless, seed), roads).bends).toEqual([]);
    });
});

test("a pass that came in from a side road leaves no bend in the road that it joined", async () => {
  const usual = [1, 2].map((seed) => driveAlong(STRAIGHT.toReversed(), careless, seed));
  const roads = await learnedFrom(
    driveAlong(BEND.toReversed(), () => 36),
    ...usual,
  );
  await forAnyNoise((seed) => {
    expect(
      judged(
        driveAlong(STRAIGHT.toReversed(), () => 85, seed),
        roads,
      ).bends,
    ).toEqual([]);
  });
});

test("the limit is never that of a bridge or of a street alongside, and ends with the map", async () => {
  const roads = roadsOf(
    [STRAIGHT, { maxspeed: "80" }],
    [
      [
        [-200, 300],
        [200, 310],
      ],
      { maxspeed: "30", bridge: "yes" },
    ],
    [
      [
        [12, 400],
        [12, 900],
      ],
      { maxspeed: "30", highway: "residential" },
    ],
  );
  await forAnyNoise((seed) => {
    const { limits, speeding } = judged(
      driveAlong(
        [
          [0, 0],
          [0, 1500],
        ],
        careless,
        seed,
      ),
      roads,
    );
    expect([new Set(limits.slice(3, 59)), limits.at(-1), speeding]).toEqual([new Set([80]), undefined, []]);
  });
});

test("speeding has a tolerance, goes by the direction, and follows a correction", () => {
  const roads = roadsOf([STRAIGHT, { "maxspeed:forward": "50", "maxspeed:backward": "70" }]);
  const levelsAt = (speed, places = STRAIGHT, by = roads) =>
    judged(
      driveAlong(places, () => speed),
      by,
    ).speeding.map(({ level }) => level);
  expect([levelsAt(54), levelsAt(60), levelsAt(72)]).toEqual([[], ["caution"], ["unsafe"]]);
  expect(levelsAt(72, STRAIGHT.toReversed())).toEqual([]);
  for (const limit of [0, 80])
    expect(levelsAt(72, STRAIGHT, roads.correctedBy({ ...positionAt([5, 100]), limit }))).toEqual([]);
  expect(() => roads.correctedBy({ ...positionAt([90, 100]), limit: 50 })).toThrow("no road");
});

test.each([
  [{ maxspeed: "30 mph" }, near(48.3, 0.1)],
  [{ maxspeed: "DE:rural" }, 100],
  [{ maxspeed: "DE:zone30" }, 30],
  [{ maxspeed: "GB:nsl_single" }, near(96.6, 0.1)],
  ...["none", "signals", "walk", "50;70", "DE:motorway", "XX:urban", "500", "DE:constructor"].map((maxspeed) => [
    { maxspeed },
    undefined,
  ]),
  [{ maxspeed: "100", "maxspeed:conditional": "80 @ wet" }, undefined],
])("the limit of %j is %s", (tags, limit) => expect(limitOf(tags, "forward")).toEqual(limit));
