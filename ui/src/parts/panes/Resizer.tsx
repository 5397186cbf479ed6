import { type KeyboardEvent, type PointerEvent, type RefObject, useEffect, useRef, useState } from "react";
import styles from "./Pane.module.css";

const STEP = 24;
/** Past every limit, so that the pane's own style decides. */
const [SMALLEST, LARGEST] = [1, 100_000];

export type Edge = "left" | "right" | "top";

const ACROSS = {
  extent: "offsetWidth",
  room: "innerWidth",
  axis: "clientX",
  back: "ArrowLeft",
  on: "ArrowRight",
} as const;
const DOWN = {
  extent: "offsetHeight",
  room: "innerHeight",
  axis: "clientY",
  back: "ArrowUp",
  on: "ArrowDown",
} as const;

export function sizeVariable(edge: Edge | undefined): string {
  return edge === "top" ? "--height" : "--width";
}

interface Props {
  pane: RefObject<HTMLElement | null>;
  label: string;
  edge: Edge;
  /** Without a size, the pane is to have its usual one. */
  onResize: (size: number | undefined) => void;
}

/** A pane's edge, to drag or to move with the arrow keys. */
export function Resizer({ pane, label, edge, onResize }: Props) {
  const { extent, room, axis, back, on } = edge === "top" ? DOWN : ACROSS;
  const [size, setSize] = useState(0);
  const grip = useRef<{ at: number; size: number }>(undefined);
  const growth = edge === "right" ? 1 : -1;
  const measure = () => pane.current?.[extent] ?? 0;

  useEffect(() => {
    const observer = new ResizeObserver(() => setSize(pane.current?.[extent] ?? 0));
    if (pane.current) observer.observe(pane.current);
    return () => observer.disconnect();
  }, [pane, extent]);

  /** Returns the size that the pane's limits allowed. Not through React, since a drag does this at every frame. */
  function trySize(wanted: number): number {
    pane.current?.style.setProperty(sizeVariable(edge), `${Math.max(wanted, SMALLEST)}px`);
    const allowed = measure();
    pane.current?.style.setProperty(sizeVariable(edge), `${allowed}px`);
    return allowed;
  }

  function take(event: PointerEvent) {
    if (event.button !== 0) return;
    // Or the drag would select text.
    event.preventDefault();
    event.currentTarget.setPointerCapture(event.pointerId);
    grip.current = { at: event[axis], size: measure() };
  }

  function drag(event: PointerEvent) {
    if (grip.current) trySize(grip.current.size + (event[axis] - grip.current.at) * growth);
  }

  function release() {
    if (grip.current) onResize(measure());
    grip.current = undefined;
  }

  function onKeyDown(event: KeyboardEvent) {
    const step = STEP * growth;
    const wanted = { [on]: measure() + step, [back]: measure() - step, Home: SMALLEST, End: LARGEST }[event.key];
    if (event.altKey || event.ctrlKey || event.metaKey || (!wanted && event.key !== "Enter")) return;
    event.preventDefault();
    onResize(wanted && trySize(wanted));
  }

  return (
    // biome-ignore lint/a11y/useSemanticElements: an `hr` is no control
    <div
      className={styles.resizer}
      data-edge={edge}
      role="separator"
      tabIndex={0}
      aria-label={label}
      aria-orientation={edge === "top" ? "horizontal" : "vertical"}
      aria-valuenow={Math.round((100 * size) / window[room])}
      aria-valuetext={`${size} pixels`}
      onPointerDown={take}
      onPointerMove={drag}
      onPointerUp={release}
      onPointerCancel={release}
      onDoubleClick={() => onResize(undefined)}
      onKeyDown={onKeyDown}
    />
  );
}
