import { type KeyboardEvent, type PointerEvent, type RefObject, useEffect, useRef, useState } from "react";
import styles from "./Pane.module.css";

const STEP = 24;
/** Past every limit, so that the pane's own style decides. */
const [NARROWEST, WIDEST] = [1, 100_000];

interface Props {
  pane: RefObject<HTMLElement | null>;
  label: string;
  edge: "left" | "right";
  /** Without a width, the pane is to have its usual one. */
  onResize: (width: number | undefined) => void;
}

/** A pane's edge, to drag or to move with the arrow keys. */
export function Resizer({ pane, label, edge, onResize }: Props) {
  const [width, setWidth] = useState(0);
  const grip = useRef<{ x: number; width: number }>(undefined);
  const rightwards = edge === "right" ? 1 : -1;
  const measure = () => pane.current?.offsetWidth ?? 0;

  useEffect(() => {
    const observer = new ResizeObserver(() => setWidth(pane.current?.offsetWidth ?? 0));
    if (pane.current) observer.observe(pane.current);
    return () => observer.disconnect();
  }, [pane]);

  /** Returns the width that the pane's limits allowed. Not through React, since a drag does this at every frame. */
  function tryWidth(wanted: number): number {
    pane.current?.style.setProperty("--width", `${Math.max(wanted, NARROWEST)}px`);
    const allowed = measure();
    pane.current?.style.setProperty("--width", `${allowed}px`);
    return allowed;
  }

  function take(event: PointerEvent) {
    if (event.button !== 0) return;
    // Or the drag would select text.
    event.preventDefault();
    event.currentTarget.setPointerCapture(event.pointerId);
    grip.current = { x: event.clientX, width: measure() };
  }

  function drag({ clientX }: PointerEvent) {
    if (grip.current) tryWidth(grip.current.width + (clientX - grip.current.x) * rightwards);
  }

  function release() {
    if (grip.current) onResize(measure());
    grip.current = undefined;
  }

  function onKeyDown(event: KeyboardEvent) {
    const step = STEP * rightwards;
    const wanted = { ArrowRight: measure() + step, ArrowLeft: measure() - step, Home: NARROWEST, End: WIDEST }[
      event.key
    ];
    if (event.altKey || event.ctrlKey || event.metaKey || (!wanted && event.key !== "Enter")) return;
    event.preventDefault();
    onResize(wanted && tryWidth(wanted));
  }

  return (
    // biome-ignore lint/a11y/useSemanticElements: an `hr` is no control
    <div
      className={styles.resizer}
      data-edge={edge}
      role="separator"
      tabIndex={0}
      aria-label={label}
      aria-orientation="vertical"
      aria-valuenow={Math.round((100 * width) / window.innerWidth)}
      aria-valuetext={`${width} pixels`}
      onPointerDown={take}
      onPointerMove={drag}
      onPointerUp={release}
      onPointerCancel={release}
      onDoubleClick={() => onResize(undefined)}
      onKeyDown={onKeyDown}
    />
  );
}
