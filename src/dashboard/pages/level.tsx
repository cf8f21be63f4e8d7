import type { Level } from "../../classify/assessment.js";

/** Each level is told by shape and word as well as by colour. */
const LEVELS: Record<Level, { word: string; shape: string }> = {
  safe: { word: "Safe", shape: "M50 6a44 44 0 1 0 .1 0zM30 52l14 14 27-30" },
  caution: { word: "Caution", shape: "M50 9 95 88H5zM50 39v22M50 74v1" },
  unsafe: { word: "Unsafe", shape: "M32 6h36l26 26v36L68 94H32L6 68V32zM50 28v28M50 71v1" },
  "no-data": { word: "No data", shape: "M10 10h80v80H10zM34 34l32 32M66 34 34 66" },
};

export const wordFor = (level: Level) => LEVELS[level].word;

export function LevelShape({ level }: { level: Level }) {
  return (
    <svg class="shape" viewBox="0 0 100 100" aria-hidden="true">
      <path d={LEVELS[level].shape} />
    </svg>
  );
}
