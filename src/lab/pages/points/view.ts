import { countOf, type Points } from "../../../cluster/points.js";
import { rangesOf } from "../../../cluster/scaling.js";

/** The part of the plane that is shown: its centre and width. Both axes share one scale, so that distances look as they are. */
export interface View {
  x: number;
  y: number;
  width: number;
}

const ASPECT = 3 / 2;
const MARGIN = 1.12;
const FLAT_RATIO = 10;

export function viewOf(points: Points): View {
  if (countOf(points) === 0) return { x: 50, y: 50, width: 100 * ASPECT * MARGIN };
  const [[left, bottom], [width, height]] = rangesOf(points);
  return { x: left + width / 2, y: bottom + height / 2, width: MARGIN * (Math.max(width, height * ASPECT) || 1) };
}

/** Whether one axis spans so much more than the other that the points look like a line. */
export function isFlattened(points: Points): boolean {
  const [, spans] = rangesOf(points);
  const narrower = Math.min(...spans);
  return narrower > 0 && Math.max(...spans) > FLAT_RATIO * narrower;
}

/** The place at an offset from the centre, right and down, in widths of the view. */
export function placeAt({ x, y, width }: View, right: number, down: number): [number, number] {
  return [x + right * width, y - down * width];
}

export function panned(view: View, right: number, down: number): View {
  const [x, y] = placeAt(view, right, down);
  return { ...view, x, y };
}

/** The place at the offset stays where it is. */
export function zoomed(view: View, factor: number, right = 0, down = 0): View {
  const width = view.width * factor;
  const isResolved = width > 1e-9 * (Math.abs(view.x) + Math.abs(view.y)) && width > 1e-150 && width < 1e150;
  return isResolved ? { ...panned(view, right * (1 - factor), down * (1 - factor)), width } : view;
}
