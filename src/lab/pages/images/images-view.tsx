import type { Remote } from "comlink";
import { useState } from "preact/hooks";
import { FileButton } from "../../../ui/file-button.js";
import { counted } from "../../../ui/words.js";
import { CancelButton, Fault, useWorker } from "../use-worker.js";
import type { Jobs } from "../worker.js";
import { Arranger } from "./arranger.js";
import type { Photo } from "./picture.js";
import { Segmenter } from "./segmenter.js";

const MOST_PHOTOS = 2000;
const MOST_NAMED = 3;

export function ImagesView() {
  const worker = useWorker();
  const [photos, setPhotos] = useState<Photo[]>([]);
  const [chosen, setChosen] = useState(0);

  /** Adds those that can be read, and names the others. */
  const add = async (jobs: Remote<Jobs>, files: File[]) => {
    if (photos.length + files.length > MOST_PHOTOS) throw new Error(`the lab holds at most ${MOST_PHOTOS} pictures`);
    const added: Photo[] = [];
    const faults: string[] = [];
    for (const file of files) {
      await jobs.decodeSmall(file).then(
        (small) => added.push({ file, small }),
        (error: Error) => faults.push(error.message),
      );
    }
    if (added.length > 0) {
      setPhotos((before) => [...before, ...added]);
      setChosen(photos.length);
    }
    const rest = faults.length > MOST_NAMED ? [`and ${faults.length - MOST_NAMED} more`] : [];
    if (faults.length > 0) throw new Error([...faults.slice(0, MOST_NAMED), ...rest].join("; "));
  };
  const onFiles = (files: File[]) => worker.run((jobs) => add(jobs, files));
  const clear = () => {
    worker.cancel();
    setPhotos([]);
  };

  return (
    <>
      <section class="card stack" aria-label="Source of the pictures">
        <div class="row">
          <FileButton label="Add pictures" takes="many" onFiles={onFiles} />
          <FileButton label="Add a folder" takes="folder" onFiles={onFiles} />
          <button type="button" onClick={() => worker.run(async (jobs) => add(jobs, await jobs.drawScenes()))}>
            Add sample scenes
          </button>
          <button type="button" disabled={photos.length === 0} onClick={clear}>
            Clear
          </button>
          <CancelButton worker={worker} />
          <p class="quiet" role="status">
            {worker.isBusy ? "Reading…" : `${counted(photos.length, "picture")}. They never leave this browser.`}
          </p>
        </div>
        <Fault worker={worker} />
      </section>
      {photos[chosen] && <Arranger photos={photos} chosen={chosen} onChoose={setChosen} />}
      {photos[chosen] && <Segmenter file={photos[chosen].file} />}
    </>
  );
}
