// A thread's comments on lines, from when they are begun until they go to the composer. They belong to no one scope.

import { useEffect } from "react";
import type { ThreadId, ThreadSummary } from "../api/generated";
import { AGENTS } from "../parts/agents/kinds";
import type { DiffLine } from "../parts/diff/lines";
import { forgetKept, keep, keptAt, useKept } from "../parts/drafts/kept";
import { appendParagraph } from "../parts/drafts/store";
import { randomId } from "../parts/lib/randomId";
import { showToast } from "../parts/overlays/toast";
import { type Excerpt, renumbered, type Spot, writeComment } from "./comment";

export interface Comment extends Excerpt {
  id: string;
  spot?: Spot;
  words: string;
  editing: boolean;
}

const NONE: Comment[] = [];
const listKey = (threadId: ThreadId) => `${threadId} comments`;
const commentsOf = (threadId: ThreadId) => keptAt<Comment[]>(listKey(threadId)) ?? NONE;

/** What is being typed is kept apart from the list, so that a keystroke does not lay out the diff again. */
export function typedKey(threadId: ThreadId, id: string): string {
  return `${threadId} comment ${id}`;
}

export function useComments(threadId: ThreadId): Comment[] {
  // Earlier versions kept one unfinished comment, under other keys.
  useEffect(() => {
    const [excerpt, words] = [keptAt<Excerpt>(`${threadId} excerpt`), keptAt<string>(`${threadId} comment`)];
    if (!excerpt) return;
    if (words) keep(typedKey(threadId, beginComment(threadId, excerpt)), words);
    for (const key of ["excerpt", "comment"]) forgetKept(`${threadId} ${key}`);
  }, [threadId]);
  return useKept(listKey(threadId), NONE)[0];
}

export function wordsOf(threadId: ThreadId, { id, words }: Comment): string {
  return (keptAt<string>(typedKey(threadId, id)) ?? words).trim();
}

/** Returns its id. Any other that was begun and is still empty gives way. */
export function beginComment(threadId: ThreadId, excerpt: Excerpt, spot?: Spot): string {
  for (const other of commentsOf(threadId))
    if (!other.words && !wordsOf(threadId, other)) finishComment(threadId, other, "");
  const id = randomId();
  keep(listKey(threadId), [...commentsOf(threadId), { ...excerpt, id, spot, words: "", editing: true }]);
  return id;
}

/** The lines that each comment was last held against, since this is asked whenever the diff is drawn. */
const followed = new WeakMap<Comment, DiffLine[]>();

/** Gives comments the numbers that their lines have now. */
export function followLines(
  threadId: ThreadId,
  comments: Comment[],
  linesOf: (path: string) => DiffLine[] | undefined,
) {
  for (const comment of comments) {
    const lines = linesOf(comment.path);
    if (!lines || followed.get(comment) === lines) continue;
    const moved = renumbered(comment, lines);
    followed.set(moved, lines);
    if (moved !== comment) replace(threadId, comment.id, [moved]);
  }
}

export function editComment(threadId: ThreadId, comment: Comment) {
  replace(threadId, comment.id, [{ ...comment, editing: true }]);
}

/** Without words, it goes. */
export function finishComment(threadId: ThreadId, comment: Comment, words: string) {
  replace(threadId, comment.id, words ? [{ ...comment, words, editing: false }] : []);
  forgetKept(typedKey(threadId, comment.id));
}

export function removeComment(threadId: ThreadId, comment: Comment) {
  finishComment(threadId, comment, "");
  const run = () => {
    keep(listKey(threadId), [...commentsOf(threadId), comment]);
    showToast({ text: "The comment is back." });
  };
  showToast({ text: `Removed the comment on ${comment.place}.`, action: { label: "Undo", run } });
}

/** Moves them all to the composer, those still being written too. */
export function handOverComments({ id: threadId, agent }: ThreadSummary) {
  for (const comment of commentsOf(threadId)) {
    const words = wordsOf(threadId, comment);
    const text = writeComment(comment, words);
    // A shell would run the quoted lines, and take each `>` as a file to overwrite.
    if (words) appendParagraph(threadId, AGENTS[agent].runsScripts ? text.replace(/^/gm, "# ") : text);
    finishComment(threadId, comment, "");
  }
}

function replace(threadId: ThreadId, id: string, by: Comment[]) {
  const all = commentsOf(threadId).flatMap((comment) => (comment.id === id ? by : [comment]));
  keep(listKey(threadId), all.length > 0 ? all : undefined);
}
