import { useEffect, useMemo, useState } from "preact/hooks";
import { NumberField, numberIn, Select } from "../../../ui/fields.js";
import { percent } from "../../../ui/words.js";
import { PIXEL_CHANNELS, type PixelChannels, type Segmentation } from "../../images/segment.js";
import { CancelButton, Fault, useWorker } from "../use-worker.js";
import { PictureCanvas, Swatch } from "./picture.js";

const USUAL_REGIONS = 4;

export function Segmenter({ file }: { file: File }) {
  const worker = useWorker();
  const [count, setCount] = useState(`${USUAL_REGIONS}`);
  const [channels, setChannels] = useState<PixelChannels>("RGB");
  const [made, setMade] = useState<Segmentation & { file: File }>();
  const address = useMemo(() => URL.createObjectURL(file), [file]);
  useEffect(() => () => URL.revokeObjectURL(address), [address]);
  const shown = made?.file === file ? made : undefined;

  const run = () =>
    worker.run(async (jobs) => {
      const k = numberIn(count, "the number of regions") ?? USUAL_REGIONS;
      setMade({ file, ...(await jobs.segment(file, k, channels)) });
    });

  const cancel = () => {
    worker.cancel();
    setMade(undefined);
  };

  return (
    <section class="card stack" aria-label="Segmenting">
      <h2 class="message">Segment {file.name}</h2>
      <div class="row toolbar">
        <NumberField label="Regions" value={count} onChange={setCount} />
        <Select
          label="Channels"
          value={channels}
          options={Object.keys(PIXEL_CHANNELS) as PixelChannels[]}
          onChange={setChannels}
        />
        <button type="button" class="primary" onClick={run}>
          Segment
        </button>
        <CancelButton worker={worker} onCancel={cancel} />
      </div>
      <Fault worker={worker} />
      <div class="pair">
        <img class="picture" src={address} alt={file.name} />
        {shown && <PictureCanvas picture={shown.picture} label="Its regions" />}
      </div>
      <p class="row" role="status">
        {worker.isBusy && "Working…"}
        {shown?.regions.map(({ colour, share }) => (
          <span key={colour.join()}>
            <Swatch colour={colour} />
            {percent(share)}
          </span>
        ))}
      </p>
    </section>
  );
}
