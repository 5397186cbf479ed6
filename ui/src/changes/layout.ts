// Where each row lies in the scrolling diff.

import type { Position, Row, Section } from "./rows";

/** A row has its guessed height until it has been drawn. Measuring one costs only its own file's sums. */
export class Heights {
  readonly #measured = new Map<string, Map<string, number>>();
  readonly #tops = new WeakMap<Row[], number[]>();

  /** The top of each row within its section, and then the section's end. */
  topsOf({ path, rows }: Section): number[] {
    let tops = this.#tops.get(rows);
    if (!tops) {
      const measured = this.#measured.get(path);
      let top = 0;
      tops = [0];
      for (const { key, height, type } of rows) {
        // A fold has the key of its first line.
        top += (type === "fold" ? undefined : measured?.get(key)) ?? height;
        tops.push(top);
      }
      this.#tops.set(rows, tops);
    }
    return tops;
  }

  /** True if that moves anything. */
  measure(section: Section, index: number, height: number): boolean {
    const [row, tops] = [section.rows[index], this.topsOf(section)];
    if (!row || row.type === "unread" || row.type === "fold") return false;
    if (height === (tops[index + 1] ?? 0) - (tops[index] ?? 0)) return false;
    this.#measured.set(section.path, (this.#measured.get(section.path) ?? new Map()).set(row.key, height));
    this.#tops.delete(section.rows);
    return true;
  }
}

export function layOut(sections: Section[], heights: Heights) {
  const tops = sections.map((section) => heights.topsOf(section));
  const starts = [0];
  for (const each of tops) starts.push((starts.at(-1) ?? 0) + (each.at(-1) ?? 0));
  return {
    tops,
    starts,
    total: starts.at(-1) ?? 0,
    offsetOf: ([section, row]: Position) => (starts[section] ?? 0) + (tops[section]?.[row] ?? 0),
    positionAt(offset: number): Position {
      const section = indexAt(starts, offset);
      return [section, indexAt(tops[section] ?? [], offset - (starts[section] ?? 0))];
    },
  };
}

/** Which of the stretches between these edges holds the offset, or is nearest. */
function indexAt(edges: number[], offset: number): number {
  let [low, high] = [0, edges.length - 2];
  while (low < high) {
    const middle = Math.ceil((low + high) / 2);
    if ((edges[middle] ?? 0) <= offset) low = middle;
    else high = middle - 1;
  }
  return low;
}
