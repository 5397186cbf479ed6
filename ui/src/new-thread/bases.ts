// What a new worktree can start from, as a list to search.

import type { ThreadCreateParams, WorktreeBases } from "../api/generated";
import type { Suggestion } from "../parts/prompt/completion/suggestions";

/** A branch's name, or one of the two below, which git takes for no branch's. */
export type Base = string;
export const HEAD: Base = "HEAD";
const UNCOMMITTED: Base = "HEAD with changes";

export function labelOf(base: Base, { current }: WorktreeBases): string {
  return base === UNCOMMITTED ? "Uncommitted changes" : base === HEAD ? (current ?? HEAD) : base;
}

export function searchBases(bases: WorktreeBases, query: string): Suggestion[] {
  const { current, hasUncommitted, branches } = bases;
  const item = (word: Base, detail: string) => ({ word, label: labelOf(word, bases), detail });
  // The host takes a name that both have for the local branch.
  const local = new Set(branches.flatMap(({ name, remote }) => (remote ? [] : name)));
  const all = [
    item(HEAD, current ? "The current branch" : "The current commit"),
    ...(hasUncommitted ? [item(UNCOMMITTED, "The files as they are now")] : []),
    ...[...local].filter((name) => name !== current).map((name) => item(name, "")),
    ...branches.filter(({ name, remote }) => remote && !local.has(name)).map(({ name }) => item(name, "Remote")),
  ];
  const wanted = query.trim();
  return all
    .filter(({ label }) => label.toLowerCase().includes(wanted.toLowerCase()))
    .sort((one, other) => Number(other.label === wanted) - Number(one.label === wanted));
}

export function paramsOf(base: Base): Pick<ThreadCreateParams, "base" | "uncommitted"> {
  return base === HEAD ? {} : base === UNCOMMITTED ? { uncommitted: true } : { base };
}

export function describeBase(base: Base, bases: WorktreeBases | undefined): string {
  const head = bases?.current ?? HEAD;
  if (base === UNCOMMITTED)
    return `A checkout of ${head} on a branch of its own, with a copy of your uncommitted changes.`;
  const isRemote = bases?.branches.find(({ name }) => name === base)?.remote;
  const start = base === HEAD ? head : isRemote ? `${base}, as last fetched,` : base;
  const leavesOut = bases?.hasUncommitted === false ? "" : ", without your uncommitted changes";
  return `A checkout of ${start} on a branch of its own${leavesOut}.`;
}
