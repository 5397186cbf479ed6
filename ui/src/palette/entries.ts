// What the palette lists for a query.

import type { Result } from "../api/calls";
import type { ThreadSummary } from "../api/generated";
import { computerOf } from "../api/threadIds";
import { keyOf } from "../parts/actions/bindings";
import { runAction } from "../parts/actions/dispatch";
import { allActions, runnerOf } from "../parts/actions/registry";
import type { Chord } from "../parts/lib/chord";
import { folderName } from "../parts/lib/format";
import { withComputer } from "../parts/threads/place";
import { selectThread, useSelection } from "../parts/threads/store";
import { revealTurn } from "../transcript/places";

type Match = Result<"thread/search">["matches"][number];

export interface Entry {
  id: string;
  label: string;
  detail?: string;
  chord?: Chord;
  snippet?: Match["snippet"];
  /** Absent for an action that does not apply now. */
  run?: () => void;
}

const RECENT_THREADS = 5;
const MOST_THREADS = 30;

/** Those that do not apply come last, and only when they are searched for. */
export function actionEntries(query: string): Entry[] {
  const entries = ranked(
    allActions().filter(({ id }) => id !== "window.palette"),
    query,
  ).map((action) => ({
    id: `action ${action.id}`,
    label: action.title,
    chord: keyOf(action),
    ...(runnerOf(action) ? { run: () => runAction(action) } : { detail: "Does not apply now", run: undefined }),
  }));
  return [...entries.filter(({ run }) => run), ...entries.filter(({ run }) => !run && query)];
}

/** With no query the thread in view is left out, so that Enter goes to the most recent other one. */
export function threadEntries(query: string, threads: ThreadSummary[]): Entry[] {
  const inView = query ? undefined : useSelection.getState().threadId;
  const recentFirst = threads.filter(({ id }) => id !== inView).sort((one, other) => other.usedAt - one.usedAt);
  return ranked(recentFirst, query)
    .slice(0, query ? MOST_THREADS : RECENT_THREADS)
    .map(({ id, title, folder }) => ({
      id: `thread ${id}`,
      label: title,
      detail: withComputer(folderName(folder), computerOf(id)),
      run: () => selectThread(id),
    }));
}

export function matchEntries(matches: Match[]): Entry[] {
  return matches.map(({ thread, turnId, turnNumber, snippet }) => ({
    id: `turn ${thread.id} ${turnId}`,
    label: thread.title,
    detail: withComputer(`Turn ${turnNumber}`, computerOf(thread.id)),
    snippet,
    run: () => revealTurn(thread.id, turnId),
  }));
}

/** Those whose title has every word of the query, and first those that begin with it. Case and accents do not count. */
function ranked<T extends { title: string }>(all: readonly T[], query: string): T[] {
  const wanted = fold(query);
  const found = all.filter(({ title }) => wanted.split(/\s+/).every((word) => fold(title).includes(word)));
  const rank = ({ title }: T) => (fold(title).startsWith(wanted) ? 0 : 1);
  return found.sort((one, other) => rank(one) - rank(other));
}

function fold(text: string): string {
  return text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
}
