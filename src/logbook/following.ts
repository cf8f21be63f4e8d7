import pLimit from "p-limit";
import type { Remark } from "../drive/log.js";
import type { MonitorEvent, MonitorSettings } from "../monitor/events.js";
import { fileRecording, noteSettings } from "./filing.js";
import type { Store } from "./store.js";

/** Tells a logbook what judges a live recording, so that its trips are filed as they were seen, even after a kill. */
export class RecordingFollower {
  private readonly inTurn = pLimit(1);
  private readonly unnoted: { row: number; settings: MonitorSettings }[] = [];
  private rows = 0;
  private id: string | undefined;

  /** A failure is remarked on and not thrown, as warnings matter more than the logbook. */
  constructor(
    private readonly open: () => Promise<Store>,
    private readonly remark: Remark,
  ) {}

  readonly hear = (event: MonitorEvent): void => {
    if (event.type === "assessment") this.rows++;
    if (event.type !== "settings") return;
    this.unnoted.push({ row: this.rows, settings: event.settings });
    void this.attempt();
  };

  /** The recording has come to be. */
  follow(id: string): Promise<void> {
    this.id = id;
    return this.attempt();
  }

  /** The recording is whole. */
  end(): Promise<void> {
    return this.attempt((store, id) => fileRecording(store, id, true));
  }

  private attempt(then?: (store: Store, id: string) => Promise<void>): Promise<void> {
    return this.inTurn(async () => {
      const { id, unnoted } = this;
      if (id === undefined) return;
      const store = await this.open();
      for (; unnoted.length > 0; unnoted.shift()) await noteSettings(store, id, unnoted[0].row, unnoted[0].settings);
      await then?.(store, id);
    }).catch((error: Error) => this.remark(`the logbook could not take this drive: ${error.message}`));
  }
}
