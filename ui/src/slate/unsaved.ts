// Text typed in a slate is stored, like a draft, until its host has it.

import { call } from "../api/calls";
import { onConnected } from "../api/computers";
import { isLinkError, toApiError } from "../api/errors";
import { mayHaveHappened } from "../api/failures";
import type { ApiError, Slate, ThreadId } from "../api/generated";
import { computerOf } from "../api/threadIds";
import { markGone } from "../parts/drafts/orphans";
import { isInDraft, returnToDraft } from "../parts/drafts/store";
import { remembered } from "../parts/lib/remembered";
import { showToast } from "../parts/overlays/toast";
import { summaryOf, threadsRead } from "../parts/threads/store";
import { type LiveSlate, slateOf } from "./live";

export interface Field {
  threadId: ThreadId;
  id: string;
}

interface Unsaved extends Field {
  text: string;
  /** What the host was last known to have. */
  older: string;
  /** What was sent since, and may have arrived. */
  unanswered: string[];
}

const useUnsaved = remembered<Record<string, Unsaved | undefined>>("unsaved-slate-texts", {});

const keyOf = ({ threadId, id }: Field) => JSON.stringify([threadId, id]);
const unsavedIn = (field: Field) => useUnsaved.getState()[keyOf(field)];

function change(field: Field, update: (unsaved: Unsaved) => Unsaved | undefined) {
  const unsaved = unsavedIn(field);
  if (unsaved) useUnsaved.setState({ [keyOf(field)]: update(unsaved) });
}

export function useUnsavedText(field: Field): string | undefined {
  return useUnsaved((all) => all[keyOf(field)]?.text);
}

export function keepText(field: Field, text: string, stored: string) {
  useUnsaved.setState({ [keyOf(field)]: { ...field, older: stored, unanswered: [], ...unsavedIn(field), text } });
}

/** Gives nothing if the link fails, and the text stays stored. After a refusal, which is thrown, the caller has it. */
export async function sendText(field: Field, value: string): Promise<Slate | undefined> {
  const before = unsavedIn(field)?.unanswered ?? [];
  change(field, (unsaved) => ({ ...unsaved, unanswered: [...before, value] }));
  try {
    const slate = await call("slate/input", { ...field, value });
    change(field, (unsaved) => (unsaved.text === value ? undefined : { ...unsaved, older: value, unanswered: [] }));
    return slate;
  } catch (thrown) {
    const error = toApiError(thrown);
    if (!mayHaveHappened(error)) change(field, (unsaved) => ({ ...unsaved, unanswered: before }));
    if (isPassing(error)) return undefined;
    change(field, (unsaved) => (unsaved.text === value ? undefined : unsaved));
    throw error;
  }
}

/** For a text that has no place in the slate any more. */
export function moveToComposer(field: Field, text: string, why = "") {
  change(field, () => undefined);
  // Both its field, as it goes, and a new connection can find that out.
  if (!text || isInDraft(field.threadId, text)) return;
  returnToDraft(field.threadId, text);
  showToast({ text: `${why}What you were typing in the slate is in its thread’s composer.`, plain: true });
}

export function followUnsavedTexts() {
  onConnected((computer) => {
    for (const unsaved of Object.values(useUnsaved.getState())) {
      if (!unsaved || computerOf(unsaved.threadId) !== computer) continue;
      const live = slateOf(unsaved.threadId);
      live.inOrder(() => save({ threadId: unsaved.threadId, id: unsaved.id }, live));
    }
  });
}

async function save(field: Field, live: LiveSlate) {
  const { threadId, id } = field;
  let unsaved = unsavedIn(field);
  try {
    if (unsaved?.unanswered.length) {
      const slate = await call("slate/read", { threadId });
      live.show(slate);
      unsaved = unsavedIn(field);
      if (!unsaved) return;
      const block = slate.blocks.find((each) => each.id === id);
      const held = block?.type === "input" ? (block.value ?? "") : undefined;
      if (held === unsaved.text) return change(field, () => undefined);
      if (held === undefined || ![unsaved.older, ...unsaved.unanswered].includes(held))
        return moveToComposer(field, unsaved.text, "The slate changed while the link was down. ");
    }
    const saved = unsaved && (await sendText(field, unsaved.text));
    if (saved) live.show(saved);
  } catch (thrown) {
    const error = toApiError(thrown);
    if (isPassing(error) || !unsaved) return;
    const { text } = unsavedIn(field) ?? unsaved;
    // It may be the thread that is gone, and then there is no composer to name.
    const isGone = error.data.code === "notFound" && (await isThreadGone(threadId));
    if (!isGone) return moveToComposer(field, text, "The slate did not take the text. ");
    change(field, () => undefined);
    returnToDraft(threadId, text);
    markGone(threadId);
  }
}

async function isThreadGone(threadId: ThreadId): Promise<boolean> {
  await threadsRead(computerOf(threadId));
  return !summaryOf(threadId);
}

function isPassing(error: ApiError): boolean {
  return isLinkError(error) || error.data.code === "stopped";
}
