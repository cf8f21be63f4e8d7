import {
  ALGORITHMS,
  type Algorithm,
  LINKAGES,
  METRIC_NAMES,
  PARAMETERS,
  type Parameter,
  START_NAMES,
} from "../../../cluster/parameters.js";
import { NumberField, numberIn, Select } from "../../../ui/fields.js";
import type { Choice } from "../../points/experiment.js";

/** The form as typed. What is empty is left to the method. */
export type Form = { algorithm: Algorithm } & Partial<Record<Parameter | "seed", string>>;

export const TITLES: Record<Algorithm, string> = {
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

const MENUS: Partial<Record<string, readonly string[]>> = {
  init: [...START_NAMES, "first points"],
  linkage: LINKAGES,
  metric: METRIC_NAMES,
  refine: ["yes", "no"],
};

const fieldsOf = ({ algorithm }: Form) => [...PARAMETERS[algorithm], "seed"] as const;

/** Whether two forms ask for the same run. What was typed for another method does not count. */
export function isSameForm(first: Form, second: Form): boolean {
  return (
    first.algorithm === second.algorithm &&
    fieldsOf(first).every((name) => (first[name] ?? "") === (second[name] ?? ""))
  );
}

export function choiceFrom(form: Form): Choice {
  const entries = fieldsOf(form).map((name) => {
    const text = form[name] ?? "";
    if (name === "refine" && text) return [name, text === "yes"];
    return [name, MENUS[name] ? text || undefined : numberIn(text, name)];
  });
  const options = Object.fromEntries(entries.filter(([, value]) => value !== undefined));
  return { ...options, algorithm: form.algorithm };
}

export function MethodForm({ form, onChange }: { form: Form; onChange: (form: Form) => void }) {
  return (
    <div class="row toolbar">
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
