// The queued prompts that are open for editing. An edit is kept until it is saved or cancelled.

import { useEffect } from "react";
import type { Thread, ThreadId, TurnId } from "../api/generated";
import { forgetKept, keep, keptAt, useKept } from "../parts/drafts/kept";
import { returnToDraft } from "../parts/drafts/store";
import { showToast } from "../parts/overlays/toast";

export interface Edit {
  text: string;
  original: string;
}

type Edits = Record<TurnId, Edit>;

const NONE: Edits = {};

/** An edit whose prompt has left the queue all the same goes to the composer. */
export function useEdits({ id, queue, turns }: Thread): Partial<Edits> {
  const [edits] = useKept(keyOf(id), NONE);
  useEffect(() => {
    for (const [turnId, { text, original }] of Object.entries(editsOf(id))) {
      if (queue.some((prompt) => prompt.turnId === turnId)) continue;
      setEdit(id, turnId, undefined);
      // A saved one can start before the answer to Save is here.
      if (text === original || !text.trim() || turns.some((turn) => turn.id === turnId && turn.prompt === text))
        continue;
      returnToDraft(id, text);
      showToast({ text: "The prompt left the queue before you saved it. Your edit is in the composer.", plain: true });
    }
  }, [id, queue, turns]);
  return edits;
}

export function setEdit(threadId: ThreadId, turnId: TurnId, edit: Edit | undefined) {
  const { [turnId]: _, ...others } = editsOf(threadId);
  const edits = edit ? { ...others, [turnId]: edit } : others;
  if (Object.keys(edits).length > 0) keep(keyOf(threadId), edits);
  else forgetKept(keyOf(threadId));
}

export function isEditing(threadId: ThreadId): boolean {
  return editsOf(threadId) !== NONE;
}

function editsOf(threadId: ThreadId): Edits {
  return keptAt<Edits>(keyOf(threadId)) ?? NONE;
}

function keyOf(threadId: ThreadId): string {
  return `${threadId} queue edits`;
}
