import { signal } from "@preact/signals";
import { BehaviorSubject, EMPTY, noop, Subject, switchMap, takeUntil } from "rxjs";
import { askForMotion } from "../dashboard/pages/drive/device-motion.js";
import { taps } from "../dashboard/pages/drive/taps.js";
import type { Session } from "../dashboard/session.js";
import { elm327Samples } from "../ingest/links/elm327/elm327.js";
import { fanOut, watch } from "../monitor/monitor.js";
import { demoRoads, openDemo } from "../simulate/demo.js";
import { newRecordingId } from "../trip/identity.js";
import { remembered } from "../ui/remembered.js";
import { bluetoothPort, chooseDongle, recallDongle } from "./bluetooth.js";
import type { IndexedDbStore } from "./database.js";
import { PhoneRecorder } from "./recorder.js";
import { phoneSource } from "./source.js";
import type { PhoneUplink } from "./uplink.js";

/** Starts and ends the app's drives: live ones, and the demo. */
export class Drives {
  /** What the driver should know that stops no warning. */
  readonly trouble = signal<string | undefined>(undefined);
  readonly isMotionRefused = signal(false);
  readonly dongleNews = signal("");
  readonly dongle = new BehaviorSubject<BluetoothDevice | undefined>(undefined);
  private readonly dongleId = remembered<string>("dongle", "");
  private readonly stops = new Subject<void>();

  constructor(
    private readonly session: Session,
    private readonly store: IndexedDbStore,
    readonly uplink: PhoneUplink,
  ) {
    if (this.dongleId.value) void recallDongle(this.dongleId.value).then((device) => this.useDongle(device));
  }

  /** Must be called within a tap. */
  readonly start = (): void => {
    const { session } = this;
    this.stop();
    session.endReplay();
    session.useOwnRoads();
    void askForMotion().then((isGranted) => {
      this.isMotionRefused.value = !isGranted;
    });
    void navigator.storage?.persist?.();

    const facts = { recording: newRecordingId(new Date()), driver: session.settings.value.driver };
    const recorder = new PhoneRecorder(this.store, facts, (trouble) => {
      this.trouble.value = trouble;
    });
    const onRecorded = this.uplink.follow(facts.recording, facts.driver);
    const tell = (news: string) => {
      this.dongleNews.value = news;
    };
    const car = this.dongle.pipe(
      switchMap((device) =>
        device ? elm327Samples(device.name ?? "The dongle", bluetoothPort(device), taps, tell) : EMPTY,
      ),
    );
    const { samples, outages } = phoneSource(car);
    watch({ id: "this drive", facts, samples: samples.pipe(takeUntil(this.stops)), outages }, session.settings, noop)
      .pipe(fanOut(session.show, recorder.hear))
      .subscribe({
        complete() {
          void recorder.close().finally(onRecorded);
          session.useOwnRoads();
        },
      });
    void session.learnRoads();
  };

  readonly stop = (): void => this.stops.next();

  readonly playDemo = async (): Promise<void> => {
    this.session.endReplay();
    this.session.useOwnRoads(await demoRoads());
    await this.session.replay(openDemo, noop);
    this.session.control({ playing: true });
  };

  /** Must be called within a tap. */
  readonly pair = (): Promise<void> =>
    chooseDongle().then(
      (device) => this.useDongle(device),
      (error: Error) => {
        this.dongleNews.value = error.message;
      },
    );

  useDongle(device: BluetoothDevice | undefined): void {
    this.dongleId.value = device?.id ?? "";
    this.dongleNews.value = device ? `${device.name ?? "The dongle"} is paired, and is read during a drive` : "";
    this.dongle.next(device);
  }
}
