import {
  ALGORITHMS,
  type Algorithm,
  LINKAGES,
  METRIC_NAMES,
  PARAMETERS,
  type Parameter,
  START_NAMES,
} from "../../../cluster/parameters.js";
import { checkWhole, countOf, type Points } from "../../../cluster/points.js";
import { NumberField, numberIn, Select } from "../../../ui/fields.js";
import type { Choice } from "../../points/experiment.js";

/** The form as typed. What is empty is left to the method. */
export type Form = { algorithm: Algorithm } & Partial<Record<Parameter | "seed", string>>;

const TITLES: Record<Algorithm, string> = {
  kmeans: "k-means",
  incremental: "Incremental k-means",
  bisecting: "Bisecting k-means",
  isodata: "ISODATA",
  fuzzy: "Fuzzy c-means",
  gmm: "Gaussian mixture",
  recursive: "Recursive mixture",
  agglomerative: "Hierarchy",
  dbscan: "DBSCAN",
  optics: "OPTICS",
  gridclus: "GRIDCLUS",
  som: "Self-organising map",
};

const FIRST_POINTS = "first points";
const MENUS: Partial<Record<string, readonly string[]>> = {
  init: [...START_NAMES, FIRST_POINTS],
  linkage: LINKAGES,
  metric: METRIC_NAMES,
  refine: ["yes", "no"],
};

const fieldsOf = ({ algorithm }: Form) => [...PARAMETERS[algorithm], "seed"] as const;

export function choiceFrom(form: Form, points: Points): Choice {
  const entries = fieldsOf(form).map((name) => {
    const text = form[name] ?? "";
    if (name === "refine" && text) return [name, text === "yes"];
    return [name, MENUS[name] ? text || undefined : numberIn(text, name)];
  });
  const options = Object.fromEntries(entries.filter(([, value]) => value !== undefined));
  if (options.init === FIRST_POINTS) {
    checkWhole("k", options.k, 1, countOf(points));
    options.init = { data: points.data.slice(0, 2 * options.k), dimension: 2 };
  }
  return { ...options, algorithm: form.algorithm };
}

export function MethodForm({ form, onChange }: { form: Form; onChange: (form: Form) => void }) {
  return (
    <div class="row form">
      <Select
        label="Method"
        value={form.algorithm}
        options={ALGORITHMS}
        titles={TITLES}
        onChange={(algorithm) => onChange({ ...form, algorithm })}
      />
      {fieldsOf(form).map((name) => {
        const field = {
          label: name,
          value: form[name] ?? "",
          onChange: (text: string) => onChange({ ...form, [name]: text }),
        };
        const menu = MENUS[name];
        return menu ? (
          <Select key={name} {...field} options={["", ...menu]} titles={{ "": "default" }} />
        ) : (
          <NumberField key={name} {...field} />
        );
      })}
    </div>
  );
}
