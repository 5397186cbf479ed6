// What the palette lists for a query.

import type { SearchMatch, ThreadId, ThreadSummary } from "../api/generated";
import { computerOf } from "../api/threadIds";
import { startNewThread } from "../new-thread/NewThreadDialog";
import { keyOf } from "../parts/actions/bindings";
import { runAction } from "../parts/actions/dispatch";
import { allActions, runnerOf } from "../parts/actions/registry";
import type { Chord } from "../parts/lib/chord";
import { folderName } from "../parts/lib/format";
import { type Place, placeKey, projectOf, withComputer } from "../parts/threads/place";
import { selectThread } from "../parts/threads/store";
import { revealTurn } from "../transcript/places";

export interface Entry {
  id: string;
  label: string;
  detail?: string;
  /** Its time, in milliseconds. */
  at?: number;
  chord?: Chord;
  snippet?: SearchMatch["snippet"];
  /** What it does once the palette has closed. With neither this nor `scope`, it does not apply now. */
  run?: () => void;
  /** Choosing it narrows the palette to this. */
  scope?: Scope;
}

export interface Project {
  type: "project";
  title: string;
  place: Place;
}

export type Scope = Project | { type: "thread"; title: string; threadId: ThreadId };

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

/** The most recently used first. */
export function threadEntries(query: string, threads: ThreadSummary[], most: number): Entry[] {
  const recentFirst = threads.toSorted((one, other) => other.usedAt - one.usedAt);
  return ranked(recentFirst, query)
    .slice(0, most)
    .map((thread) => ({
      id: `thread ${thread.id}`,
      label: thread.title,
      detail: titleOf(projectOf(thread)) + (thread.archived ? " · Archived" : ""),
      at: thread.usedAt,
      run: () => selectThread(thread.id),
    }));
}

export function projectsNamed(query: string, threads: ThreadSummary[]): Project[] {
  const places = new Map(threads.map(projectOf).map((place) => [placeKey(place), place]));
  const named = [...places.values()].map((place) => ({ title: folderName(place.folder), place }));
  return ranked(named, query).map(({ place }) => ({ type: "project", title: titleOf(place), place }));
}

export function newThreadEntry({ title, place }: Project): Entry {
  return {
    id: `new ${placeKey(place)}`,
    label: `New thread in ${title}`,
    detail: place.folder,
    run: () => startNewThread(place),
  };
}

/** A thread's matches stay together. With `offersRest`, an entry for those that are not listed follows them. */
export function matchEntries(matches: SearchMatch[], offersRest: boolean): Entry[] {
  const threads = new Map(matches.map(({ thread }) => [thread.id, thread.title]));
  return [...threads].flatMap(([threadId, title]) => {
    const own = matches.filter(({ thread }) => thread.id === threadId);
    const entries: Entry[] = own.map(({ turnId, turnNumber, snippet, at }) => ({
      id: `turn ${threadId} ${turnId}`,
      label: title,
      detail: withComputer(`Turn ${turnNumber}`, computerOf(threadId)),
      at,
      snippet,
      run: () => revealTurn(threadId, turnId),
    }));
    if (!offersRest || !own.some(({ moreInThread }) => moreInThread)) return entries;
    const scope: Scope = { type: "thread", title, threadId };
    return [...entries, { id: `rest ${threadId}`, label: `More matches in “${title}”`, scope }];
  });
}

function titleOf({ computer, folder }: Place): string {
  return withComputer(folderName(folder), computer);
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
