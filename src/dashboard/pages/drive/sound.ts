import { signal } from "@preact/signals";
import { taps } from "./taps.js";

const TONES = [880, 660];
const TONE_SECONDS = 0.14;

/** A browser makes no sound until the page has been tapped, and a phone call takes that away again. */
export const canSound = signal(false);
let audio: AudioContext | undefined;

taps.subscribe(() => {
  if (!audio) {
    // In any other kind of session, an iPhone's silent switch mutes the page.
    const { audioSession } = navigator as { audioSession?: { type: string } };
    if (audioSession) audioSession.type = "playback";
    audio = new AudioContext();
    audio.onstatechange = () => {
      canSound.value = audio?.state === "running";
    };
    say("");
  }
  void audio.resume();
  canSound.value = true;
});

export function beep(): void {
  const context = audio;
  if (!context) return;
  void context.resume();
  TONES.forEach((frequency, at) => {
    const start = context.currentTime + at * TONE_SECONDS;
    const tone = new OscillatorNode(context, { frequency, type: "triangle" });
    const volume = new GainNode(context, { gain: 0.6 });
    volume.gain.setTargetAtTime(0, start + 0.7 * TONE_SECONDS, 0.01);
    tone.connect(volume).connect(context.destination);
    tone.start(start);
    tone.stop(start + TONE_SECONDS);
  });
}

/** It cuts off whatever is being said. A voice on the device is taken, as any other sends its words to a server. */
export function say(words: string): void {
  if (!globalThis.speechSynthesis) return;
  hush();
  const voices = speechSynthesis.getVoices();
  const local = voices.filter(({ localService }) => localService);
  if (voices.length > 0 && local.length === 0) return;
  const english = local.filter(({ lang }) => lang.startsWith("en"));
  const voice = english.find((own) => own.default) ?? english[0] ?? local[0] ?? null;
  speechSynthesis.speak(Object.assign(new SpeechSynthesisUtterance(words), { lang: "en", voice }));
}

export function hush(): void {
  globalThis.speechSynthesis?.cancel();
}
