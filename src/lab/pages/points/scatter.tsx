import { useLayoutEffect, useRef } from "preact/hooks";
import type { Points } from "../../../cluster/points.js";
import type { Scene } from "../../points/experiment.js";
import { Painter } from "./paint.js";
import { panned, placeAt, type View, zoomed } from "./view.js";

/** What the panels share. */
export interface SharedView {
  points: Points;
  /** Of the columns across and up. */
  names: string[];
  /** Undoes the standardising, if there is any. */
  inOwnUnits: (points: Points) => Points;
  view: View;
  onView: (change: (view: View) => View) => void;
  /** Undefined where points cannot be placed. */
  onPlace?: (x: number, y: number) => void;
}

/** A press that moves fewer pixels than this is a click. */
const CLICK_PIXELS = 4;
const KEYS: Record<string, (view: View) => View> = {
  ArrowLeft: (view) => panned(view, -0.05, 0),
  ArrowRight: (view) => panned(view, 0.05, 0),
  ArrowUp: (view) => panned(view, 0, -0.05),
  ArrowDown: (view) => panned(view, 0, 0.05),
  "+": (view) => zoomed(view, 0.8),
  "-": (view) => zoomed(view, 1.25),
};

export function Scatter({ shared, scene, isMap }: { shared: SharedView; scene: Scene | undefined; isMap: boolean }) {
  const { points, names, view, onView, onPlace } = shared;
  const holder = useRef<HTMLCanvasElement>(null);
  const press = useRef<{ x: number; y: number; travel: number }>(undefined);
  const canvas = () => holder.current as HTMLCanvasElement;

  useLayoutEffect(() => {
    const paint = () => {
      const element = canvas();
      const [width, height] = [element.clientWidth, element.clientHeight].map((side) =>
        Math.round(side * devicePixelRatio),
      );
      if (width === 0) return;
      if (element.width !== width || element.height !== height) Object.assign(element, { width, height });
      new Painter(element, view).paint(points, scene, isMap);
    };
    // An observer reports once when it starts, just before the next frame.
    const observer = new ResizeObserver(paint);
    observer.observe(canvas());
    const theme = matchMedia("(prefers-color-scheme: dark)");
    theme.onchange = paint;
    return () => {
      observer.disconnect();
      theme.onchange = null;
    };
  }, [points, view, scene, isMap]);

  const offsetOf = ({ offsetX, offsetY }: MouseEvent) => {
    const { clientWidth, clientHeight } = canvas();
    return [offsetX / clientWidth - 0.5, (offsetY - clientHeight / 2) / clientWidth] as const;
  };
  const drag = ({ clientX: x, clientY: y }: PointerEvent) => {
    if (!press.current) return;
    const [right, down] = [press.current.x - x, press.current.y - y];
    press.current = { x, y, travel: press.current.travel + Math.hypot(right, down) };
    const { clientWidth } = canvas();
    onView((before) => panned(before, right / clientWidth, down / clientWidth));
  };

  return (
    <div>
      <div class="axis-name message">↑ {names[1]}</div>
      <canvas
        ref={holder}
        class="scatter"
        tabIndex={0}
        aria-label={`The points. Arrow keys pan, and + and - zoom.${onPlace ? " Enter places a point in the middle." : ""}`}
        onPointerDown={({ pointerId, clientX, clientY, button }) => {
          if (button !== 0) return;
          canvas().setPointerCapture(pointerId);
          press.current = { x: clientX, y: clientY, travel: 0 };
        }}
        onPointerMove={drag}
        onPointerUp={(event) => {
          if (press.current && press.current.travel < CLICK_PIXELS) onPlace?.(...placeAt(view, ...offsetOf(event)));
          press.current = undefined;
        }}
        onPointerCancel={() => {
          press.current = undefined;
        }}
        onWheel={(event) => {
          event.preventDefault();
          const offset = offsetOf(event);
          onView((before) => zoomed(before, Math.exp(event.deltaY / 500), ...offset));
        }}
        onKeyDown={(event) => {
          if (event.key === "Enter") onPlace?.(view.x, view.y);
          if (!Object.hasOwn(KEYS, event.key) || event.ctrlKey || event.metaKey) return;
          event.preventDefault();
          onView(KEYS[event.key]);
        }}
      />
      <div class="axis-name across message">{names[0]} →</div>
    </div>
  );
}
