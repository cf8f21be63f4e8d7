// Opens a model of the first format. Its hard manoeuvres had an axis and a level in place of a risk, and warned of a
// bend by a rule, for which the built-in model's modes of turning in now stand.

import * as z from "zod/mini";
import { AXES } from "../drive/limits.js";
import { definingFeatures } from "./density.js";
import { definitionOf } from "./features.js";
import type { Mode, Model } from "./model.js";
import { MODEL_VERSION, MOST_MODES, numbered } from "./model.js";
import { inheritedHazards } from "./prior.js";

export const version1Schema = z.looseObject({
  thirst: z.optional(z.unknown()),
  modes: z.array(
    z.looseObject({
      mean: z.array(z.number()),
      manoeuvre: z.optional(z.object({ axis: z.enum(AXES), level: z.enum(["caution", "unsafe"]) })),
    }),
  ),
});

/** It is checked afterwards, as any other model is. */
export function renamedFromVersion1({ thirst, modes, ...same }: z.infer<typeof version1Schema>): unknown {
  const upgraded = modes.map(({ manoeuvre, ...mode }) => {
    // An unsafe manoeuvre's members were past the limit, and no other mode's were.
    const risk = Number(manoeuvre?.level === "unsafe");
    const sequel = { risk, growth: 0, variance: 0, covariance: mode.mean.map(() => 0) };
    const leadsTo = manoeuvre ? { [manoeuvre.axis]: sequel } : {};
    return { ...mode, risk, learnedVerdict: manoeuvre?.level ?? "safe", leadsTo };
  });
  return { ...same, version: MODEL_VERSION, ...(thirst !== undefined && { consumption: thirst }), modes: upgraded };
}

/** Adds the feature `rise`, and the modes that it tells. They say no more than the user let the model's fast bends say. */
export function withForesight(model: Model): Model {
  if (!model.features.includes("lateral") || model.features.includes("rise")) return model;
  const features = [...model.features, "rise"];
  const variance = definitionOf("rise").leastSpread ** 2;
  const own = model.modes.map(
    ({ mean, covariance, leadsTo, ...mode }): Mode => ({
      ...mode,
      mean: [...mean, 0],
      covariance: [...covariance.map((row) => [...row, 0]), [...mean.map(() => 0), variance]],
      leadsTo: Object.fromEntries(
        Object.entries(leadsTo).map(([axis, sequel]) => [axis, { ...sequel, covariance: features.map(() => 0) }]),
      ),
    }),
  );
  const { verdict: most = "unsafe" } = own.find(({ leadsTo }) => leadsTo.cornering?.risk === 1) ?? {};
  const names = new Set(own.map(({ name }) => name));
  const commonest = own.reduce((leader, mode) => (mode.seconds > leader.seconds ? mode : leader));
  const added = inheritedHazards(features, commonest)
    .filter((mode) => mode.verdict === "unsafe" && definingFeatures(mode, features).includes("rise"))
    .map((mode) => ({
      ...mode,
      name: numbered(mode.name, names),
      verdict: most,
    }));
  const modes = [...own, ...added].slice(0, MOST_MODES);
  return {
    ...model,
    features,
    modes: modes.map((mode) => ({ ...mode, rates: modes.map((_, to) => mode.rates[to] ?? 0) })),
  };
}
