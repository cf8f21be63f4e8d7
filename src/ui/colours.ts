export const PALETTE_SIZE = 10;

/** A cluster's or mode's colour; noise is grey. */
export function labelColour(label: number): string {
  return label < 0 ? "var(--noise)" : `var(--label-${label % PALETTE_SIZE})`;
}

/** A colour of the theme. A canvas cannot use CSS variables, so it is looked up at each draw. */
export function themeColour(variable: string): string {
  return getComputedStyle(document.documentElement).getPropertyValue(variable.replace(/^var\(|\)$/g, ""));
}
