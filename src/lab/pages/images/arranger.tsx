import type { Remote } from "comlink";
import { useState } from "preact/hooks";
import { Checkbox, NumberField, numberIn, Select } from "../../../ui/fields.js";
import type { Grouping, Shelf } from "../../images/album.js";
import { FEATURE_NAMES, type FeatureName } from "../../images/features.js";
import { CancelButton, Fault, useWorker } from "../use-worker.js";
import type { Jobs } from "../worker.js";
import { type Photo, PictureCanvas, Swatch } from "./picture.js";

const WAYS = { kmeans: "k-means", agglomerative: "Ward's hierarchy", som: "a self-organising map" };
const USUAL_CELLS = 3;

interface Props {
  photos: Photo[];
  chosen: number;
  onChoose: (photo: number) => void;
}

export function Arranger({ photos, chosen, onChoose }: Props) {
  const worker = useWorker();
  const [features, setFeatures] = useState<FeatureName[]>(["colour histogram", "colour grid"]);
  const [cells, setCells] = useState(`${USUAL_CELLS}`);
  const [count, setCount] = useState("");
  const [algorithm, setAlgorithm] = useState<Grouping["algorithm"]>("kmeans");
  const [made, setMade] = useState<{ photos: Photo[]; shelves: Shelf[] }>();
  const shelves = made?.photos === photos ? made.shelves : [{ title: "All pictures", pictures: [...photos.keys()] }];

  const pictures = photos.map(({ small }) => small);
  const description = () => ({ features, cells: numberIn(cells, "the grid") ?? USUAL_CELLS });
  const actions: Record<string, (jobs: Remote<Jobs>) => Promise<Shelf[]>> = {
    Group: (jobs) => jobs.group(pictures, { ...description(), algorithm, k: numberIn(count, "the number of groups") }),
    "Find like the chosen one": async (jobs) => [
      {
        title: `Most like ${photos[chosen].file.name} first`,
        pictures: await jobs.rankByLikeness(pictures, chosen, description()),
      },
    ],
    "Sort by colour": (jobs) => jobs.sortByColour(pictures),
  };
  const arrange = (action: (typeof actions)[string]) =>
    worker.run(async (jobs) => setMade({ photos, shelves: await action(jobs) }));
  const cancel = () => {
    worker.cancel();
    setMade(undefined);
  };
  const tick = (name: FeatureName, isOn: boolean) =>
    setFeatures(FEATURE_NAMES.filter((other) => (other === name ? isOn : features.includes(other))));

  return (
    <section class="card stack" aria-label="Arranging">
      <div class="row toolbar">
        {FEATURE_NAMES.map((name) => (
          <Checkbox key={name} label={name} value={features.includes(name)} onChange={(isOn) => tick(name, isOn)} />
        ))}
        <NumberField label="Grid" value={cells} onChange={setCells} />
        <NumberField label="Groups" value={count} onChange={setCount} />
        <Select
          label="Grouped by"
          value={algorithm}
          options={Object.keys(WAYS) as Grouping["algorithm"][]}
          titles={WAYS}
          onChange={setAlgorithm}
        />
      </div>
      <div class="row">
        {Object.entries(actions).map(([title, action]) => (
          <button key={title} type="button" onClick={() => arrange(action)}>
            {title}
          </button>
        ))}
        <CancelButton worker={worker} onCancel={cancel} />
        <p role="status">{worker.isBusy && "Working…"}</p>
      </div>
      <Fault worker={worker} />
      <div class="shelves">
        {shelves.map(({ title, colour, pictures: members }: Shelf) => (
          <section key={title} aria-label={title}>
            <h3>
              {colour && <Swatch colour={colour} />}
              {title}
            </h3>
            <div class="row">
              {members.map((at) => (
                <button key={at} type="button" class="thumb" aria-pressed={at === chosen} onClick={() => onChoose(at)}>
                  <PictureCanvas picture={photos[at].small} />
                  {photos[at].file.name}
                </button>
              ))}
            </div>
          </section>
        ))}
      </div>
    </section>
  );
}
