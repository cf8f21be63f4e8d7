import { useMemo } from "preact/hooks";
import { countLabels, NOISE } from "../../../cluster/clustering.js";
import { labelColour, PALETTE_SIZE } from "../../../ui/colours.js";

/** Each colour's label, as it is exported, and how many points have it. */
export function Legend({ labels }: { labels: Int32Array }) {
  const { noise, sizes } = useMemo(() => countMembers(labels), [labels]);
  const entry = (label: number, name: string, size: number) => (
    <li key={label}>
      <span class="swatch" style={{ background: labelColour(label) }} />
      {name} <span class="quiet">({size.toLocaleString("en")})</span>
    </li>
  );
  return (
    <ul class="cluster-legend" aria-label="Legend">
      {Array.from(sizes.subarray(0, PALETTE_SIZE), (size, label) => entry(label, `Cluster ${label}`, size))}
      {sizes.length > PALETTE_SIZE && (
        <li class="quiet">and {(sizes.length - PALETTE_SIZE).toLocaleString("en")} more, in the same colours again</li>
      )}
      {noise > 0 && entry(NOISE, "Noise", noise)}
    </ul>
  );
}

function countMembers(labels: Int32Array): { noise: number; sizes: Int32Array } {
  const counts = new Int32Array(countLabels(labels) + 1);
  for (const label of labels) counts[label + 1]++;
  return { noise: counts[0], sizes: counts.subarray(1) };
}
