import * as z from "zod/mini";
import english from "zod/v4/locales/en.js";
import { whiteningMatrix } from "../cluster/mixture/cholesky.js";
import { InputError } from "../drive/input-error.js";
import { AXES, VERDICTS } from "../drive/limits.js";
import { MOST_FEATURES } from "./features.js";
import { FUELS, type Fuel } from "./fuel.js";
import { LONGEST_NAME, MODEL_FORMAT, MODEL_VERSION, MOST_MODES, type Model } from "./model.js";
import { renamedFromVersion1, version1Schema, withForesight } from "./version-1.js";

/** Several times the largest model that the schema allows. */
export const LARGEST_MODEL_MB = 2;

// The app may not compile code, and a model is too small to gain by that.
z.config({ ...english(), jitless: true });

const HOW = 'Make one with "modewatch learn"';
const within = (least: number, most: number) => z.number().check(z.gte(least), z.lte(most));
const listOf = <Item extends z.ZodMiniType>(item: Item, most: number) =>
  z.array(item).check(z.minLength(1), z.maxLength(most));
const figure = within(-1e12, 1e12);
const positive = figure.check(z.positive());
const amount = within(0, 1e12);
const litresAnHour = within(0, 200);
const kilowatts = within(0, 200);

// The bounds are those of real cars: a model must not be able to hide a bend behind its steering.
const carSchema = z.object({
  steeringRatio: within(5, 30),
  steeringSign: z.literal([1, -1]),
  wheelbase: within(1.5, 5),
  understeer: within(0, 0.01),
  pedalTravel: within(10, 100),
});

const share = within(0, 1);
const words = (what: string) =>
  z
    .string()
    .check(z.maxLength(LONGEST_NAME), z.regex(/^[^\p{Cc}]*[^\p{Cc}\s][^\p{Cc}]*$/u, `${what} is one line of text`));

const sequelSchema = z.object({
  risk: share,
  growth: figure,
  variance: amount,
  covariance: z.array(figure),
});

const modeSchema = z.object({
  name: words("a name"),
  verdict: z.enum(VERDICTS),
  advice: z.optional(words("advice")),
  learnedVerdict: z.enum(VERDICTS),
  risk: share,
  seconds: positive,
  inherited: z.optional(amount),
  typical: z.object({ speed: figure, throttle: z.optional(figure) }),
  mean: z.array(figure),
  covariance: z.array(z.array(within(-1e24, 1e24))),
  leadsTo: z.partialRecord(z.enum(AXES), sequelSchema),
  rates: z.array(amount),
  members: z.optional(z.array(z.array(z.nullable(figure)))),
});

const modelSchema = z
  .object({
    format: z.literal(MODEL_FORMAT),
    version: z.literal(MODEL_VERSION),
    features: listOf(words("a feature"), MOST_FEATURES),
    car: carSchema,
    fuel: z.optional(z.enum(Object.keys(FUELS) as Fuel[])),
    consumption: z.optional(z.object({ idle: litresAnHour, base: litresAnHour, perEffort: litresAnHour })),
    draw: z.optional(z.object({ base: kilowatts, perSpeed: kilowatts, perGain: kilowatts })),
    baseline: z.optional(z.object({ distance: positive, share })),
    modes: listOf(modeSchema, MOST_MODES),
  })
  .check(
    z.superRefine(({ features, modes }, context) => {
      const refuse = (message: string, ...path: (string | number)[]) =>
        context.addIssue({ code: "custom", message, path });
      const size = features.length;
      if (new Set(features).size < size) refuse("a feature is listed twice", "features");
      modes.forEach(({ name, mean, covariance, leadsTo, rates, members }, index) => {
        if (modes.findIndex((other) => other.name === name) < index)
          refuse("two modes share it", "modes", index, "name");
        if (mean.length !== size) refuse("needs a number for each feature", "modes", index, "mean");
        if (Object.values(leadsTo).some((sequel) => sequel.covariance.length !== size))
          refuse("needs a number for each feature", "modes", index, "leadsTo");
        if (members && members.length !== size) refuse("needs a list for each feature", "modes", index, "members");
        if (rates.length !== modes.length) refuse("needs a number for each mode", "modes", index, "rates");
        if (!isCovariance(covariance, size)) {
          refuse(`must be ${size} by ${size}, symmetric and positive definite`, "modes", index, "covariance");
        }
      });
    }),
  ) satisfies z.ZodMiniType<Model>;

function isCovariance(rows: number[][], size: number): boolean {
  if (rows.length !== size || rows.some((row) => row.length !== size)) return false;
  const symmetric = rows.every((row, i) => row.every((value, j) => value === rows[j][i]));
  return symmetric && whiteningMatrix(rows.flat(), size) !== undefined;
}

/** Checks a model file's text. `source` names it in the error. */
export function parseModel(text: string, source = "model"): Model {
  let json: unknown;
  try {
    json = JSON.parse(text);
  } catch (error) {
    throw new InputError(`${source}: not a model, as it is not valid JSON (${(error as Error).message}). ${HOW}`);
  }
  return checkModel(json, source);
}

export function checkModel(json: unknown, source = "model"): Model {
  const head = z.object({ format: z.literal(MODEL_FORMAT), version: z.number() }).safeParse(json);
  if (!head.success) throw new InputError(`${source}: not a modewatch model. ${HOW}`);
  if (head.data.version > MODEL_VERSION) {
    throw new InputError(`${source}: its format version, ${head.data.version}, needs a newer modewatch`);
  }
  if (head.data.version !== 1) return checked(modelSchema, json, source);
  const upgraded = checked(modelSchema, renamedFromVersion1(checked(version1Schema, json, source)), source);
  return withForesight(upgraded);
}

function checked<Value>(schema: z.ZodMiniType<Value>, json: unknown, source: string): Value {
  const parsed = schema.safeParse(json);
  if (parsed.success) return parsed.data;
  const [{ path, message }] = parsed.error.issues;
  throw new InputError(`${source}: broken model at ${path.join(".")}: ${message}`);
}
