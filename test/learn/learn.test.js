import { describe, expect, test } from "vitest";
import { learn, updateModel } from "../../src/index.js";
import { sharesOf } from "../../src/model/model.js";
import { checkModel } from "../../src/model/schema.js";
import { alertsOf, assess, bend, ramp, sampled, simulated, tripOf, unsafeOf } from "../support/drives.js";
import { plantedDrive, WAYS } from "../support/planted.js";

const trip = (options) => tripOf(simulated({ seconds: 1500, rate: 5, ...options }));
const names = (model) => model.modes.map(({ name }) => name);
const modeAtEnd = (samples, model) => model.modes[assess(samples, { model }).assessments.at(-1).modeIndex];
const fastBend = bend(20, 10, 80, ramp([5, 0], [7, 7], [12, 7], [14, 0]));
const racing = trip({ route: "country", style: "racing", seconds: 3000 });
const calm = trip({});
const wild = trip({ seed: 2, style: "aggressive", episodes: 30 });

describe("learning", () => {
  test("a mixed drive yields modes of each road, and of speeding up and slowing", async () => {
    const own = (await learn([calm], { prior: false })).modes;
    for (const words of [/Town/, /Motorway/, /speeding up|pulling away/, /slowing|braking/])
      expect(own.map(({ name }) => name).join()).toMatch(words);
    expect(own.filter(({ verdict }) => verdict !== "safe")).toEqual([]);
  });

  test("rare hard manoeuvres get modes of their own, whose names and risks are true", async () => {
    const model = await learn([calm, trip({ seed: 3, route: "country", episodes: 6 })], { prior: false });
    const at = names(model).indexOf("Hard braking");
    expect(model.modes[at]).toMatchObject({ verdict: "unsafe", risk: expect.closeTo(0.9, 0) });
    expect(model.modes[at].mean[3]).toBeLessThan(-4.5);
    expect(sharesOf(model)[at]).toBeLessThan(0.005);
    expect(unsafeOf(fastBend, { model, modesOnly: true })).toMatchObject([{ kind: "cornering" }]);
  });

  test.each([
    ["calm", calm],
    ["racing", racing],
  ])("a model of %s driving warns early of a fast bend, and not of calm driving", async (_, log) => {
    const settings = { model: await learn([log]), modesOnly: true };
    expect(unsafeOf(fastBend, settings)[0].load).toBeLessThan(3.5);
    expect(alertsOf(simulated({ seed: 9 }), settings)).toEqual([]);
  });

  test.each([{}, { logger: "obd" }])("a model of the town takes the motorway for no hazard (%o)", async (options) => {
    const model = await learn([trip({ route: "town" })]);
    const { assessments } = assess(simulated({ route: "motorway", ...options }), { model });
    const mistaken = assessments.filter(({ modeIndex }) => model.modes[modeIndex].verdict !== "safe");
    expect(mistaken.length / assessments.length).toBeLessThan(0.05);
  });

  test("the same seed gives the same model", async () => {
    expect(await learn([calm, wild], { seed: 7, k: 20 })).toEqual(await learn([calm, wild], { seed: 7, k: 20 }));
  });

  test.each([1, 2, 5, 16])("k = %i gives that many valid modes, with distinct names", async (k) => {
    expect(checkModel(await learn([calm, wild], { k })).modes).toHaveLength(k);
  });

  test("drives with different channels learn together, and any drive can be judged", async () => {
    const speedOnly = tripOf(simulated({ seed: 4 }).map(({ time, speed }) => ({ time, speed })));
    const model = checkModel(await learn([trip({ route: "town" }), trip({ logger: "obd" }), speedOnly]));
    expect(model.features).toEqual(["speed", "throttle", "lateral", "longitudinal", "rise"]);
    expect(assess(simulated({ route: "motorway", seconds: 60 }), { model }).assessments.at(-1)).toMatchObject({
      mode: expect.stringContaining("Motorway"),
      unfamiliar: false,
    });
    expect((await learn([speedOnly])).features).not.toContain("throttle");
  });

  test("a fast logger does not outvote a slow one", async () => {
    const model = await learn([
      trip({ route: "motorway", seconds: 300, rate: 100 }),
      trip({ route: "traffic", seconds: 300, rate: 1 }),
    ]);
    const fast = sharesOf(model).filter((_, mode) => model.modes[mode].typical.speed > 60);
    expect(fast.reduce((sum, weight) => sum + weight)).toBeCloseTo(0.5, 1);
  });

  test("outliers stretch no mode, and get their own", async () => {
    const steady = sampled(2000, 1, (time) => ({ speed: 120 + 3 * Math.sin(time / 9) }));
    const fast = sampled(5, 1, () => ({ speed: 300 }));
    const model = await learn([tripOf(steady), tripOf(fast)]);
    expect(Math.sqrt(modeAtEnd(steady, model).covariance[0][0])).toBeLessThan(3.5);
    expect(modeAtEnd(fast, model).typical.speed).toBe(300);
  });

  test("raw signals can be the features", async () => {
    const model = checkModel(await learn([wild], { features: ["speed", "throttle", "steering"] }));
    expect(model.modes.every(({ mean, inherited }) => mean.length === 3 && !inherited)).toBe(true);
    await expect(learn([wild], { features: ["speed", "rpm"] })).rejects.toThrow('none of these drives has "rpm"');
  });

  test("a parked car teaches nothing", async () => {
    await expect(learn([tripOf(sampled(60, 1, () => ({ speed: 0 })))])).rejects.toThrow("never moves");
  });
});

describe("the car", () => {
  const measured = simulated({ logger: "full", seconds: 1500, style: "aggressive" });
  const carFrom = async (change) => (await learn([tripOf(measured.map((row) => ({ ...row, ...change(row) })))])).car;

  test.each(["yaw", "lateral"])("its steering is fitted without %s", async (channel) => {
    const car = await carFrom(({ steering }) => ({ steering: -1.3 * steering, [channel]: undefined }));
    expect(car.steeringSign).toBe(-1);
    // The simulated car has a ratio of 15, a wheelbase of 2.65 m and an understeer of 0.0028.
    expect(car.steeringRatio / 1.3).toBeCloseTo(15, -0.4);
    expect(Math.abs(car.understeer - 0.0028)).toBeLessThan(0.0008);
  });

  test("a loose phone teaches it nothing", async () => {
    const car = await carFrom(({ longitudinal }) => ({ yaw: undefined, lateral: longitudinal }));
    expect(car).toMatchObject({ steeringRatio: 15.5, steeringSign: 1 });
  });

  test("its pedal's travel is found", async () => {
    const { pedalTravel } = await carFrom(({ throttle }) => ({ throttle: 1.25 * throttle }));
    expect(pedalTravel).toBeGreaterThan(80);
    expect(pedalTravel).toBeLessThan(93);
  });
});

test("more modes than a model may have are refused", () =>
  expect(learn([calm], { k: 70 })).rejects.toThrow("may have 64"));

describe.each([{ seed: 1 }, { seed: 2, seconds: 20, rate: 2 }, { seed: 3, noise: 3 }])(
  "six planted ways, %o",
  (options) => {
    test("are found with no flags, and each is warned of once it is marked", async () => {
      const [taught, fresh] = [options, { ...options, seed: options.seed + 50 }].map(plantedDrive);
      const model = await learn([tripOf(taught)]);
      const shareOf = (list, holds) => list.filter(holds).length / list.length;
      const labelled = assess(taught, { model }).assessments;
      for (const [way, { name }] of WAYS.entries()) {
        const own = labelled.filter(({ sample }) => sample.way === way);
        const shares = model.modes.map((_, mode) => shareOf(own, ({ modeIndex }) => modeIndex === mode));
        const at = shares.indexOf(Math.max(...shares));
        const modes = model.modes.with(at, { ...model.modes[at], verdict: "unsafe" });
        const { assessments } = assess(fresh, { model: { ...model, modes } });
        const warnedIn = (isWay) =>
          shareOf(
            assessments.filter(({ sample }) => isWay(sample.way)),
            ({ level }) => level === "unsafe",
          );
        expect(
          warnedIn((other) => other === way),
          name,
        ).toBeGreaterThan(0.85);
        expect(
          warnedIn((other) => other !== way && other >= 0),
          name,
        ).toBeLessThan(0.03);
      }
    });
  },
);

describe("teaching by example", () => {
  const drive = plantedDrive({ seed: 1 });
  const heavyPedal = drive.filter(({ way }) => way === 3).slice(0, 450);
  const usual = tripOf(drive.filter(({ way }) => way !== 3));
  const example = tripOf([
    ...heavyPedal,
    ...drive.filter(({ way, time }) => way === 1 && time > heavyPedal.at(-1).time).slice(0, 300),
  ]);

  test.each([
    ["learning", (examples) => learn([usual], { examples })],
    ["updating", async (examples) => updateModel(await learn([usual]), [], { examples })],
  ])("in %s marks the modes that are peculiar to it, and no other", async (_, teach) => {
    const { assessments } = assess(plantedDrive({ seed: 7 }), { model: await teach({ caution: [example] }) });
    const cautioned = WAYS.map((_, way) => {
      const own = assessments.filter(({ sample }) => sample.way === way);
      return Math.round((5 * own.filter(({ level }) => level === "caution").length) / own.length) / 5;
    });
    expect(cautioned).toEqual([0, 0, 0, 1, 0, 0]);
  });
});

describe("updating", () => {
  const cruise = (speed, seconds) => sampled(seconds, 1, (time) => ({ speed: speed + 4 * Math.sin(time / 20) }));

  test("modes follow new driving, faster with a shorter half-life", async () => {
    const model = await learn([calm]);
    const at = model.modes.indexOf(modeAtEnd(cruise(130, 900), model));
    const gapAfter = async (halfLife) =>
      Math.abs(130 - (await updateModel(model, [tripOf(cruise(130, 900))], { halfLife })).modes[at].typical.speed);
    expect(await gapAfter(20)).toBeLessThan(0.6 * Math.abs(130 - model.modes[at].typical.speed));
    expect(await gapAfter(0.05)).toBeLessThan(0.6 * (await gapAfter(20)));
  });

  test("what the drives lack, a feature or a hazard, outlasts a thousand half-lives", async () => {
    const model = await learn([calm]);
    const updated = checkModel(await updateModel(model, [tripOf(cruise(120, 80_000))], { halfLife: 0.02 }));
    const at = model.modes.indexOf(modeAtEnd(cruise(120, 900), model));
    expect(updated.modes[at].mean[1]).toBeCloseTo(model.modes[at].mean[1]);
    expect(unsafeOf(fastBend, { model: updated, modesOnly: true })[0].load).toBeLessThan(3.5);
  });

  test("names, marks and advice survive", async () => {
    const model = await learn([calm, wild]);
    model.modes = model.modes.map((mode, index) => ({ ...mode, name: `Mine ${index}` }));
    Object.assign(model.modes[0], { verdict: "caution", advice: "Move on" });
    Object.assign(model.modes.at(-1), { verdict: "safe" });
    const { modes } = checkModel(await updateModel(model, [wild, calm]));
    expect(modes.slice(0, model.modes.length).map(({ name }) => name)).toEqual(names(model));
    expect([modes[0], modes[model.modes.length - 1]]).toMatchObject([
      { verdict: "caution", advice: "Move on" },
      { verdict: "safe" },
    ]);
  });

  test("hours of racing make racing no safer, and calm driving no less so", async () => {
    const model = await updateModel(await learn([calm]), Array(6).fill(racing), { halfLife: 0.5 });
    expect(unsafeOf(fastBend, { model, modesOnly: true })[0].load).toBeLessThan(4);
    expect(alertsOf(simulated({ seed: 9 }), { model })).toEqual([]);
  });

  test("a new kind of road gets a new mode", async () => {
    const town = await learn([trip({ route: "town" })], { prior: false });
    const updated = checkModel(await updateModel(town, [tripOf(cruise(125, 600))]));
    expect(names(updated)).toEqual([...names(town), "Motorway, steady"]);
  });
});
