// The states of the folder that rows stand for, and the diff between two of them.

import { showDiff } from "../parts/diff/DiffDialog";
import type { Place } from "../parts/threads/place";
import type { Row } from "./rows";

export interface Point {
  /** Its row's. */
  key: string;
  name: string;
  /** Absent: the folder as it is now. */
  checkpoint?: string;
  /** Of two points, the earlier has the lesser time, or at the same time the lesser place. */
  time: number;
  place: number;
}

/** Nothing if the row kept no checkpoint of `folder`. */
export function pointOf(row: Row, folder: string): Point | undefined {
  const point = (name: string, checkpoint: string | null | undefined, time: number, place = Number.MAX_VALUE) =>
    checkpoint ? { key: row.key, name, checkpoint, time, place } : undefined;
  switch (row.type) {
    case "start":
      return point("the start", row.first?.before, row.first?.startedAt ?? 0, -1);
    case "turn":
      return point(`${row.turn.cut ? "cut " : ""}turn ${row.turn.number}`, row.turn.after, row.turn.startedAt);
    case "step":
      return point(`step ${row.index + 1} of turn ${row.turn.number}`, row.step.span.to, row.turn.startedAt, row.index);
    case "state":
      if (row.state.folder !== folder) return undefined;
      return point(`“${row.state.label}”`, row.state.checkpoint, row.state.at);
    case "now":
      return { key: row.key, name: "now", time: Number.MAX_VALUE, place: 0 };
    case "bisected":
    case "file":
    case "note":
      return undefined;
  }
}

export function compare(where: Place, one: Point, other: Point) {
  const [from, to] = (one.time - other.time || one.place - other.place) < 0 ? [one, other] : [other, one];
  if (from.checkpoint)
    showDiff(`From ${from.name} to ${to.name}`, { ...where, from: from.checkpoint, to: to.checkpoint });
}
