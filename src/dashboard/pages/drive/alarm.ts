import { useEffect, useRef, useState } from "preact/hooks";
import type { DriverStatus } from "../../../monitor/events.js";

export interface Alarm {
  /** A browser makes no sound until the page has been tapped. */
  state: "on" | "muted" | "needs a tap";
  toggle(): void;
}

const STORAGE_KEY = "modewatch-muted";
const TONES = [880, 660];
const TONE_SECONDS = 0.14;

/** Sounds once as driving turns unsafe, but never while the driver brakes hard. */
export function useAlarm({ level, kind, brakingHard }: DriverStatus, isRunning: boolean): Alarm {
  const [muted, setMuted] = useState(() => localStorage.getItem(STORAGE_KEY) === "yes");
  const [audio, setAudio] = useState<AudioContext>();
  const hasSounded = useRef(false);

  useEffect(() => {
    // After the tap's own handlers, so that they still see that sound was not yet allowed.
    const unlock = () => setAudio((known) => known ?? new AudioContext());
    for (const gesture of ["click", "keyup"]) addEventListener(gesture, unlock, { once: true });
  }, []);

  useEffect(() => {
    if (level !== "unsafe") hasSounded.current = false;
    if (level !== "unsafe" || hasSounded.current || kind === "braking" || brakingHard) return;
    hasSounded.current = true;
    if (audio && !muted && isRunning) beep(audio);
  }, [level, kind, brakingHard]);

  return {
    state: muted ? "muted" : audio ? "on" : "needs a tap",
    toggle() {
      const next = !muted && audio !== undefined;
      localStorage.setItem(STORAGE_KEY, next ? "yes" : "no");
      setMuted(next);
    },
  };
}

function beep(audio: AudioContext): void {
  void audio.resume();
  TONES.forEach((frequency, at) => {
    const start = audio.currentTime + at * TONE_SECONDS;
    const tone = new OscillatorNode(audio, { frequency, type: "triangle" });
    const volume = new GainNode(audio, { gain: 0.6 });
    volume.gain.setTargetAtTime(0, start + 0.7 * TONE_SECONDS, 0.01);
    tone.connect(volume).connect(audio.destination);
    tone.start(start);
    tone.stop(start + TONE_SECONDS);
  });
}
