import type { Bisect, BisectState, BisectStateKind, HistoryTurn } from "../api/generated";

export const BEGUN: Bisect = {
  command: "npm test",
  timeoutSeconds: 600,
  phase: "running",
  states: [],
  trying: null,
  output: "",
  runs: 2,
  runsLeft: 3,
  result: null,
  error: null,
};

/** Each is written as its kind, its turn and its step. The checkpoint of each is its place. */
export function bisectStates(...texts: string[]): BisectState[] {
  return texts.map((text, place) => {
    const [kind, turnId = null, stateId = null] = text.split(" ");
    const span = place > 0 ? { folder: "/project", from: `${place - 1}`, to: `${place}` } : null;
    const rest = { turnNumber: Number(turnId) || null, preview: "", callIndex: null, verdict: null, tried: false };
    return { kind: kind as BisectStateKind, turnId, stateId, label: stateId ?? "", span, ...rest };
  });
}

/** Its id is its number. */
export function historyTurn(number: number, after: string, cut = false): HistoryTurn {
  const rest = {
    preview: "",
    startedBy: "user",
    status: "completed",
    startedAt: 0,
    before: null,
    changes: null,
  } as const;
  return { id: `${number}`, parentId: number > 1 ? `${number - 1}` : null, number, cut, after, ...rest };
}
