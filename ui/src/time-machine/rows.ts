// Lays a thread's history out as a list of rows that reads as a tree.

import type { BisectState, FileChange, History, HistoryTurn, KeptState, Step, TurnId } from "../api/generated";

export type Entry =
  /** `first` is the first turn of the present conversation, or else the first that ever ran. */
  | { type: "start"; first?: HistoryTurn }
  | { type: "turn"; turn: HistoryTurn; latest: boolean }
  | { type: "step"; turn: HistoryTurn; step: Step; index: number }
  | { type: "file"; turn: HistoryTurn; file: FileChange }
  /** Stands in an opened turn that has nothing else to show. */
  | { type: "note"; turn: HistoryTurn; text: string }
  /** Files that a bisect tries, and that no turn or step left. Edits during a turn lie under it. */
  | { type: "bisected"; state: BisectState; owner?: HistoryTurn }
  | { type: "state"; state: KeptState }
  | { type: "now" };

export type Row = Entry & {
  key: string;
  /** 0 is the present conversation. Each cut branch runs one lane beside the one that it left. */
  lane: number;
  /** Whether its lane begins here, and whether it ends here. */
  opens?: boolean;
  closes?: boolean;
};

/** What an opened turn holds. */
export type Contents = { steps: Step[]; files: FileChange[] } | { note: string };

/** Oldest first. A cut branch follows the turn that it left from, and kept states fall between turns by their time. */
export function layOut({ turns, states }: History): Row[] {
  const children = new Map<TurnId | null, HistoryTurn[]>();
  for (const turn of turns) {
    const siblings = children.get(turn.parentId);
    if (siblings) siblings.push(turn);
    else children.set(turn.parentId, [turn]);
  }
  const live = turns.filter(({ cut }) => !cut);
  const rows: Row[] = [{ type: "start", key: "start", lane: 0, opens: true, first: live[0] ?? turns[0] }];
  let statesShown = 0;

  function addStates(until: number) {
    for (let state = states[statesShown]; state && state.at <= until; state = states[++statesShown]) {
      rows.push({ type: "state", key: `state ${state.id}`, lane: 0, state });
    }
  }

  // The newest way on continues a branch, and the older ones leave it.
  function addBranch(first: HistoryTurn, lane: number) {
    for (let turn: HistoryTurn | undefined = first; turn; ) {
      const next: HistoryTurn[] = children.get(turn.id) ?? [];
      rows.push({ type: "turn", key: turn.id, lane, turn, latest: false, opens: turn === first, closes: !next[0] });
      for (const side of next.slice(0, -1)) addBranch(side, lane + 1);
      turn = next.at(-1);
    }
  }

  function addCutsAfter(parent: TurnId | null) {
    for (const first of children.get(parent)?.filter(({ cut }) => cut) ?? []) {
      addStates(first.startedAt);
      addBranch(first, 1);
    }
  }

  addCutsAfter(null);
  for (const turn of live) {
    addStates(turn.startedAt);
    rows.push({ type: "turn", key: turn.id, lane: 0, turn, latest: turn === live.at(-1) });
    addCutsAfter(turn.id);
  }
  addStates(Number.POSITIVE_INFINITY);
  rows.push({ type: "now", key: "now", lane: 0, closes: true });
  return rows;
}

/** Puts the steps and files of each opened turn under it. */
export function withContents(rows: Row[], opened: ReadonlyMap<TurnId, Contents>): Row[] {
  if (opened.size === 0) return rows;
  return rows.flatMap((row): Row[] => {
    const contents = row.type === "turn" && opened.get(row.turn.id);
    if (!contents) return [row];
    const { turn } = row;
    const under = (name: string) => ({ turn, key: `${turn.id} ${name}`, lane: row.lane, closes: row.closes });
    if ("note" in contents) return [row, { ...under("note"), type: "note", text: contents.note }];
    return [
      row,
      ...contents.steps.map((step, index): Row => ({ ...under(`step ${step.id}`), type: "step", step, index })),
      ...contents.files.map((file): Row => ({ ...under(`file ${file.path}`), type: "file", file })),
    ];
  });
}

/** The turn that a row is under. */
export function ownerOf(row: Row): HistoryTurn | undefined {
  if (row.type === "bisected") return row.owner;
  return row.type !== "turn" && "turn" in row ? row.turn : undefined;
}

/** The turn whose number is the filter. One of the present conversation goes before a cut one. */
export function numbered(rows: Row[], filter: string): Row | undefined {
  const found = rows.filter((row) => row.type === "turn" && `${row.turn.number}` === filter.trim());
  return found.find(({ lane }) => lane === 0) ?? found.at(-1);
}

/** The turns and states that have the words, or the turn that has the number. */
export function matching(rows: Row[], filter: string): Row[] {
  const wanted = filter.trim().toLowerCase();
  if (!wanted) return rows;
  const holds = (text: string) => text.toLowerCase().includes(wanted);
  return rows.filter((row) =>
    row.type === "turn"
      ? `${row.turn.number}` === wanted || holds(row.turn.preview)
      : row.type === "state" && holds(row.state.label),
  );
}

export function nameBisected({ kind }: BisectState): string {
  if (kind === "start") return "The oldest files that were searched";
  return kind === "during" ? "Edits that no step made" : "Edits outside this thread’s turns";
}
