// Where the keys take the cursor.

import { isStop, type Position, type Section } from "./rows";

/** That many rows on, or back, through the files. It stops at either end. */
export function step(sections: Section[], [section, row]: Position, by: number): Position {
  const lengthOf = (index: number) => sections[index]?.rows.length ?? 0;
  let [at, wanted] = [section, row + by];
  while (wanted < 0 && at > 0) wanted += lengthOf(--at);
  while (wanted >= lengthOf(at) && at < sections.length - 1) wanted -= lengthOf(at++);
  return [at, Math.max(0, Math.min(wanted, lengthOf(at) - 1))];
}

export function nextChange(sections: Section[], [section, row]: Position, by: 1 | -1): Position | undefined {
  for (let at = section; sections[at]; at += by) {
    const rows = sections[at]?.rows ?? [];
    const found = rows[by > 0 ? "findIndex" : "findLastIndex"](
      (each, index) => isStop(each) && (at !== section || (index - row) * by > 0),
    );
    if (found >= 0) return [at, found];
  }
  return undefined;
}

export function isBefore(one: Position, other: Position): boolean {
  return one[0] < other[0] || (one[0] === other[0] && one[1] < other[1]);
}
