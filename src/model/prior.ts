import type { Gaussian } from "../cluster/mixture/gaussian.js";
import { BUILT_IN_MODEL } from "./built-in.js";
import { definingFeatures } from "./density.js";
import type { Feature } from "./features.js";
import { Fit } from "./fit.js";
import type { Mode, Model } from "./model.js";

/** What an inherited mode knows counts as this many seconds of a model's own driving. */
const PRIOR_SECONDS = 30;

/** The built-in model's modes of hazards, so that a model can warn of what its own drives never did. */
export function inheritedHazards(features: readonly Feature[], overall: Gaussian): Mode[] {
  const hazards = BUILT_IN_MODEL.modes.filter((mode) => {
    const defining = definingFeatures(mode, BUILT_IN_MODEL.features);
    return mode.verdict !== "safe" && defining.length > 0 && defining.every((feature) => features.includes(feature));
  });
  return inherit(hazards, features, overall);
}

/** Its safe modes that a model would take for hazards, as one of town driving would the motorway. */
export function inheritedHabits(model: Pick<Model, "features" | "modes">, overall: Gaussian): Mode[] {
  const fit = new Fit(model);
  const habits = BUILT_IN_MODEL.modes.filter(({ verdict }) => verdict === "safe");
  return inherit(habits, model.features, overall).filter(({ mean }) => {
    fit.measure(Float64Array.from(mean));
    return model.modes[fit.best].learnedVerdict !== "safe";
  });
}

/** A feature that the built-in model lacks is taken from `overall`. */
function inherit(modes: readonly Mode[], features: readonly Feature[], overall: Gaussian): Mode[] {
  const known = BUILT_IN_MODEL.features;
  const places = features.map((feature) => known.indexOf(feature));
  const pick = <Value>(own: readonly Value[], other: (at: number) => Value) =>
    places.map((place, at) => own[place] ?? other(at));
  return modes.map(({ mean, covariance, leadsTo, members = [], ...mode }) => ({
    ...mode,
    seconds: PRIOR_SECONDS,
    inherited: PRIOR_SECONDS,
    mean: pick(mean, (at) => overall.mean[at]),
    covariance: places.map((place, i) =>
      pick(covariance[place] ?? [], (j) => (i === j ? overall.covariance[i][i] : 0)),
    ),
    leadsTo: Object.fromEntries(
      Object.entries(leadsTo).map(([axis, own]) => [axis, { ...own, covariance: pick(own.covariance, () => 0) }]),
    ),
    rates: [],
    members: pick(members, () => members[0].map(() => null)),
  }));
}
