// What the gutter and its card say of an author.

import type { AuthorKind, AuthorsTurn, LineAuthor, ThreadId } from "../api/generated";
import { capitalize } from "../parts/lib/format";

export const WHY = "Why is this line here?";
export const NOT_KNOWN = "Not known";

/** For an author without a turn. */
const NAMES: Record<AuthorKind, string> = {
  step: "an agent",
  turn: "an agent",
  applied: "a worktree",
  user: "you",
  before: "before Respool",
  unknown: NOT_KNOWN.toLowerCase(),
};

const EXPLANATIONS: Record<AuthorKind, string | undefined> = {
  step: undefined,
  turn: "This turn still runs or its steps are not known, so no single call can be named.",
  applied: "It came with a worktree’s changes, whose steps are no longer kept.",
  user: "No agent’s call wrote it. It came from an editor, a terminal, git or a button on the slate.",
  before: "It was there when Respool first checkpointed this folder.",
  unknown: "It comes from a time of which no checkpoint is kept.",
};

/** For the gutter, where the thread in view needs no naming: "Turn 3 · Add a greeting". */
export function shortName(author: LineAuthor, inView: ThreadId): string {
  const { kind, thread, turn } = author;
  const who = turn && thread?.id === inView ? turnName(turn) : thread ? `“${thread.title}”` : NAMES[kind];
  return [hedged(author, who), turn?.preview].filter(Boolean).join(" · ");
}

/** "“Docs”, turn 3". */
export function fullName(author: LineAuthor): string {
  const { kind, thread, turn } = author;
  const who = [thread && `“${thread.title}”`, turn && turnName(turn)].filter(Boolean).join(", ");
  return hedged(author, who || NAMES[kind]);
}

/** A cut turn’s number may be another’s by now. */
function turnName({ number, cut }: AuthorsTurn): string {
  return `${cut ? "cut " : ""}turn ${number}`;
}

function hedged({ uncertain }: LineAuthor, who: string): string {
  return uncertain ? `Probably ${who}` : capitalize(who);
}

/** Nothing if it would only repeat the prompt, as with Shell. */
export function callOf({ kind, label, agent, turn }: LineAuthor): string | undefined {
  return kind === "step" && label && !(turn && agent === "shell") ? label : undefined;
}

/** All that the label stands for, for those who cannot see the card. */
export function spokenName(author: LineAuthor): string {
  return [fullName(author), author.turn?.preview, callOf(author)].filter(Boolean).join(": ");
}

export function remarksOn({ kind, turn, uncertain }: LineAuthor): string[] {
  return [
    EXPLANATIONS[kind],
    uncertain &&
      "This is the likeliest author: other work changed the file at the same time, or the call has not ended.",
    turn?.cut && "This turn has left the conversation, but the line is still here.",
    !turn && (kind === "step" || kind === "turn") && "Its thread was deleted.",
  ].filter((remark) => typeof remark === "string");
}
