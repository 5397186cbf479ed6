// The rows that a file takes in the pane.

import type { Hunk } from "../api/generated";
import { type DiffLine, isChange, toRows } from "../parts/diff/lines";
import { findSpot } from "./comment";
import type { Comment } from "./comments";
import type { Read } from "./reader";
import type { ListedFile } from "./useListing";

export const HEAD_HEIGHT = 36;
export const LINE_HEIGHT = 20;
const FOLD_HEIGHT = 26;
const CARD_HEIGHT = 80;

/** Keys and orders go by the old file's lines, which stay put while the folder changes. */
export type Row = { key: string; order: number; height: number } & (
  | { type: "head" | "unread" | "other" }
  | { type: "fold"; start: number; length: number }
  /** `left` and `right` index the file's lines. One column has only `right`. */
  | { type: "line"; left?: number; right?: number; hunk?: Hunk; startsHunk: boolean }
  | { type: "comment"; comment: Comment; adrift: boolean }
);

export interface Look {
  /** Absent for the comments whose files are not listed. */
  file?: ListedFile;
  read?: Read;
  folded: boolean;
  split: boolean;
  /** The orders of the folds that the user has opened. */
  opened?: number[];
  comments: Comment[];
}

export interface Section extends Look {
  path: string;
  /** The first is its head. */
  rows: Row[];
}

export function rowsOf(look: Look): Row[] {
  const { file, read, folded, comments } = look;
  const head: Row = { type: "head", key: "head", order: -2, height: HEAD_HEIGHT };
  if (folded) return [head];
  if (file && !file.submodule && !read) {
    const height = (file.added + file.removed + 6) * LINE_HEIGHT;
    return [head, { type: "unread", key: "unread", order: -1, height }];
  }
  const lines = read?.loaded?.lines ?? [];
  const placed = groupComments(comments, ({ spot }) => spot && findSpot(lines, spot));
  const rows = [head, ...(placed.get(undefined) ?? []).map((comment) => commentRow(comment, -1, true))];
  const hunks = read?.loaded?.diff.hunks ?? [];
  if (lines.length > 0) return rows.concat(lineRows(lines, hunks, look, placed));
  return file ? [...rows, { type: "other", key: "other", order: 0, height: CARD_HEIGHT }] : rows;
}

export function groupComments<K>(comments: Comment[], keyOf: (comment: Comment) => K): Map<K, Comment[]> {
  const groups = new Map<K, Comment[]>();
  for (const comment of comments) {
    const key = keyOf(comment);
    groups.set(key, [...(groups.get(key) ?? []), comment]);
  }
  return groups;
}

function commentRow(comment: Comment, order: number, adrift: boolean): Row {
  return { type: "comment", key: comment.id, order, height: CARD_HEIGHT, comment, adrift };
}

function lineRows(lines: DiffLine[], hunks: Hunk[], look: Look, placed: Map<number | undefined, Comment[]>): Row[] {
  let passed = 0;
  const orders = lines.map(({ kind }) => (kind === "added" ? passed : ++passed));
  const commented = [...placed.keys()].filter((index) => index !== undefined);
  const opened = toRows(lines, new Set()).flatMap(({ start, folded }) => {
    const holdsComment = folded && commented.some((index) => index >= start && index < start + folded);
    return folded && (holdsComment || look.opened?.includes(orders[start] ?? 0)) ? [start] : [];
  });
  const rows: Row[] = [];

  function add(left: number | undefined, right: number | undefined, hunk?: Hunk, offset = 0) {
    const index = left ?? right ?? 0;
    const order = orders[index] ?? 0;
    const key = lines[index]?.kind === "added" ? `${order}+${offset}` : `${order}`;
    rows.push({ type: "line", key, order, height: LINE_HEIGHT, left, right, hunk, startsHunk: !!hunk && offset === 0 });
    for (const side of left === right ? [left] : [left, right])
      if (side !== undefined) for (const each of placed.get(side) ?? []) rows.push(commentRow(each, order, false));
  }

  let [next, reached] = [0, 0];
  for (const { start, folded } of toRows(lines, new Set(opened))) {
    if (start < reached) continue;
    const hunk = isChange(lines[start]) ? hunks[next++] : undefined;
    if (folded) {
      const order = orders[start] ?? 0;
      rows.push({ type: "fold", key: `${order}`, order, height: FOLD_HEIGHT, start, length: folded });
    } else if (!hunk) {
      add(look.split ? start : undefined, start);
    } else {
      const [removed, added] = [hunk.oldEnd - hunk.oldStart, hunk.newEnd - hunk.newStart];
      reached = start + removed + added;
      for (let at = 0; at < (look.split ? Math.max(removed, added) : removed + added); at++) {
        if (look.split)
          add(at < removed ? start + at : undefined, at < added ? start + removed + at : undefined, hunk, at);
        else add(undefined, start + at, hunk, at);
      }
    }
  }
  return rows;
}

/** A file in conflict is listed even then, and has nothing to discard. */
export function isAsInHead({ file, read }: Look): boolean {
  const diff = read?.loaded?.diff;
  if (!file?.conflict || !diff || file.added !== 0 || file.removed !== 0) return false;
  return (
    diff.hunks.length === 0 && diff.oldMode === diff.newMode && JSON.stringify(diff.old) === JSON.stringify(diff.new)
  );
}

/** Where reading a file begins: a change, or what stands in for its lines. */
export function isStop(row: Row): boolean {
  return row.type === "line" ? row.startsHunk : row.type === "unread" || row.type === "other";
}

export type Side = "left" | "right";

/** The indexes of the lines that these rows show, in order. */
export function linesOf(rows: Row[], side?: Side): number[] {
  const shown = rows.flatMap((row) => {
    if (row.type === "fold") return Array.from({ length: row.length }, (_, offset) => row.start + offset);
    return row.type === "line" ? (side ? [row[side]] : [row.left, row.right]) : [];
  });
  return [...new Set(shown)].filter((index) => index !== undefined).sort((one, other) => one - other);
}

/** A row, by what outlasts a change of the rows. */
export interface Mark {
  path: string;
  key: string;
  order: number;
}

export type Position = [section: number, row: number];

export function markOf(sections: Section[], [section, row]: Position): Mark {
  const { key = "head", order = -2 } = sections[section]?.rows[row] ?? {};
  return { path: sections[section]?.path ?? "", key, order };
}

/** Where the marked row is now. For one that has gone, the nearest that is left. */
export function locate(sections: Section[], { path, key, order }: Mark): Position {
  const section = sections.findIndex((each) => each.path === path);
  const rows = sections[section]?.rows;
  if (!rows) {
    const next = sections.findIndex((each) => each.path > path);
    return [next < 0 ? sections.length - 1 : next, 0];
  }
  const same = rows.findIndex((row) => row.key === key);
  if (same >= 0) return [section, same];
  const near = key === "unread" ? rows.findIndex(isStop) : rows.findLastIndex((row) => row.order <= order);
  return [section, Math.max(0, near)];
}
