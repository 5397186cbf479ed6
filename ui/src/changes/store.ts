import { create } from "zustand";
import type { ThreadId, Turn } from "../api/generated";
import { forgetKept, keep, keptAt } from "../parts/drafts/kept";
import { closeFile, dropFile, viewingIn } from "../parts/files/store";
import { remembered } from "../parts/lib/remembered";
import { togglePane } from "../parts/panes/togglePane";
import { useSelection } from "../parts/threads/store";

/** What the pane compares. */
export type Scope =
  | { type: "uncommitted" | "branch" | "thread" }
  | { type: "turn"; id: string; number: number; from: string; to: string };

export const useChangesPane = remembered("changes-pane", { open: false, wide: false, split: false });

export function scopeKey(threadId: ThreadId): string {
  return `${threadId} scope`;
}

export function nameOfScope(scope: Scope): string {
  return scope.type === "turn" ? scope.id : scope.type;
}

export function scopeOfTurn({ id, number, before: from, after: to }: Turn): Scope | undefined {
  return from && to ? { type: "turn", id, number, from, to } : undefined;
}

/** While the viewer stands in the pane's place, the changes count as hidden. */
export function toggleChanges() {
  const { threadId } = useSelection.getState();
  if (threadId && viewingIn(threadId)) {
    useChangesPane.setState({ open: true });
    return closeFile(threadId);
  }
  // Whoever asks for the changes means the present ones, and not the turn that they once looked at.
  if (threadId && !useChangesPane.getState().open && keptAt<Scope>(scopeKey(threadId))?.type === "turn")
    forgetKept(scopeKey(threadId));
  togglePane("changes", () => useChangesPane.setState(({ open }) => ({ open: !open })));
}

export function showChanges(threadId: ThreadId, scope: Scope) {
  togglePane("changes", () => {
    keep(scopeKey(threadId), scope);
    dropFile(threadId);
    useChangesPane.setState({ open: true });
  });
}

export function showUncommitted(threadId: ThreadId) {
  showChanges(threadId, { type: "uncommitted" });
}

/** Whether the commit's message is to get the focus, once it is known if there is anything to commit. */
export const useWantsMessage = create(() => false);

export function showCommit(threadId: ThreadId) {
  showUncommitted(threadId);
  useWantsMessage.setState(true);
}

/** Of a turn of the thread in view. */
export function showTurnChanges(turn: Turn) {
  const [{ threadId }, scope] = [useSelection.getState(), scopeOfTurn(turn)];
  if (threadId && scope) showChanges(threadId, scope);
}
