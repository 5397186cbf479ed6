// What can be done from each row of the Time Machine.

import { findComputer, hasCall } from "../api/computers";
import type { BisectState, HistoryTurn, KeptState, ThreadSummary } from "../api/generated";
import { computerOf } from "../api/threadIds";
import { showFork } from "../fork/ForkDialog";
import { AGENTS } from "../parts/agents/kinds";
import { showDiff } from "../parts/diff/DiffDialog";
import type { Chord } from "../parts/lib/chord";
import { handOver } from "../parts/overlays/dialogs";
import { placeOfThread } from "../parts/threads/place";
import { restoreTitle, showRestore } from "../rewind/RestoreDialog";
import { showRewind } from "../rewind/RewindDialog";
import { openTakeBack, TAKE_BACK, TAKE_BACK_CHANGES } from "../rewind/takeBack";
import { showSummarize } from "../summary/SummarizeDialog";
import { showDeleteCheckpoint, showNameCheckpoint, showTagCheckpoint } from "./named";
import { nameBisected, type Row } from "./rows";

export interface RowAction {
  key: Chord;
  label: string;
  run: () => void;
}

type Maybe = RowAction | false;

/** The first is what choosing the row does. */
export function actionsOf(row: Row, thread: ThreadSummary): RowAction[] {
  return possibleActions(row, thread).filter((action) => action !== false);
}

function possibleActions(row: Row, thread: ThreadSummary): Maybe[] {
  switch (row.type) {
    case "start":
      return [row.first?.cut === false && goBackBefore(thread, row.first)];
    case "turn":
      return row.turn.cut ? [fork(thread, row.turn), showChanges(thread, row.turn)] : turnMoves(thread, row);
    case "step":
      return [
        closing("Enter", "Restore the files", () => showRestore(thread, row.step)),
        {
          key: "D",
          label: "Show changes",
          run: () => showDiff(row.step.label, { computer: computerOf(thread.id), ...row.step.span }),
        },
        canTakeBack(thread) &&
          closing("B", TAKE_BACK, () => openTakeBack(thread.id, { stateId: row.step.id }, row.step.label)),
      ];
    case "bisected":
      return editMoves(thread, row.state);
    case "file":
      return [showChanges(thread, row.turn, row.file.path)];
    case "state":
      return stateMoves(thread, row.state);
    case "now":
      return [{ key: "Enter", label: "Name a checkpoint", run: () => showNameCheckpoint(thread) }];
    case "note":
      return [];
  }
}

function turnMoves(thread: ThreadSummary, { turn, latest }: { turn: HistoryTurn; latest: boolean }): Maybe[] {
  const hasModel = !AGENTS[thread.agent].runsScripts;
  return [
    goBackBefore(thread, turn),
    !latest && closing("R", "Rewind to its reply", () => showRewind(thread, turn.id)),
    showChanges(thread, turn),
    fork(thread, turn),
    hasModel && closing("S", "Summarize from here", () => showSummarize(thread, turn, "fromHere")),
    hasModel && turn.number > 1 && closing("U", "Summarize up to here", () => showSummarize(thread, turn, "upToHere")),
  ];
}

function editMoves({ id }: ThreadSummary, state: BisectState): Maybe[] {
  const { span } = state;
  if (!span) return [];
  const name = nameBisected(state);
  return [
    { key: "D", label: "Show changes", run: () => showDiff(name, { computer: computerOf(id), ...span }) },
    closing("B", TAKE_BACK_CHANGES, () => openTakeBack(id, { span }, name)),
  ];
}

function canTakeBack({ id }: ThreadSummary): boolean {
  return hasCall(findComputer(computerOf(id)), "step/takeBack");
}

function stateMoves(thread: ThreadSummary, state: KeptState): Maybe[] {
  const since = { computer: computerOf(thread.id), folder: state.folder, from: state.checkpoint };
  return [
    closing("Enter", restoreTitle(thread, state), () => showRestore(thread, state)),
    { key: "D", label: "Show changes since", run: () => showDiff(`From “${state.label}” to now`, since) },
    state.named && { key: "T", label: "Save as git tag", run: () => showTagCheckpoint(thread, state) },
    state.named && { key: "Delete", label: "Delete", run: () => showDeleteCheckpoint(thread, state) },
  ];
}

function goBackBefore(thread: ThreadSummary, turn: HistoryTurn): RowAction {
  return closing("Enter", `Go back to before turn ${turn.number}`, () => showRewind(thread, turn.id, "goBack"));
}

function fork(thread: ThreadSummary, turn: HistoryTurn): RowAction {
  return closing("F", "Fork from here", () => showFork(thread, turn));
}

function showChanges(thread: ThreadSummary, turn: HistoryTurn, path?: string): Maybe {
  const { before: from, after: to } = turn;
  if (!from || !to || turn.changes?.files === 0) return false;
  const run = () => showDiff(`Changes of turn ${turn.number}`, { ...placeOfThread(thread), from, to }, path);
  return { key: "D", label: "Show changes", run };
}

/** An action whose dialog, once confirmed, closes the Time Machine too. */
function closing(key: Chord, label: string, open: () => void): RowAction {
  return { key, label, run: () => handOver(open) };
}
