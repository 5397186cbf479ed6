// Which entries the palette shows, and in which order.

import type { SearchMatch, ThreadSummary } from "../api/generated";
import { formatNumber } from "../parts/lib/format";
import { placeKey, projectOf } from "../parts/threads/place";
import { useSelection } from "../parts/threads/store";
import {
  actionEntries,
  type Entry,
  matchEntries,
  newThreadEntry,
  type Project,
  projectsNamed,
  type Scope,
  threadEntries,
} from "./entries";

export interface Group {
  id: string;
  name: string;
  entries: Entry[];
  /** A sentence on what is left out. */
  gap?: string;
}

const RECENT_THREADS = 5;
const MOST_THREADS = 30;
const MOST_PROJECTS = 5;

export function groupsFor(
  query: string,
  scope: Scope | undefined,
  threads: ThreadSummary[],
  matches: SearchMatch[],
): Group[] {
  const actions = { id: "actions", name: "Actions", entries: scope ? [] : actionEntries(query) };
  const turns = { id: "turns", name: "In conversations", entries: matchEntries(matches, !scope) };
  if (scope?.type === "thread") return [turns];
  if (scope) return [byTitle(query, threadsOf(scope, threads)), { ...actions, entries: [newThreadEntry(scope)] }];
  if (!query) {
    // The thread in view is left out, so that Enter goes to the most recent other one.
    const others = threads.filter(({ id }) => id !== useSelection.getState().threadId);
    return [{ id: "threads", name: "Recent threads", entries: threadEntries("", others, RECENT_THREADS) }, actions];
  }
  return [actions, byTitle(query, threads), ...byProject(query, threads), turns];
}

function byTitle(query: string, threads: ThreadSummary[]): Group {
  const entries = threadEntries(query, threads, MOST_THREADS + 1);
  const gap = entries.splice(MOST_THREADS).length > 0 ? `Only the first ${MOST_THREADS} threads are shown.` : undefined;
  return { id: "threads", name: "Threads", entries, gap };
}

function byProject(query: string, threads: ThreadSummary[]): Group[] {
  const projects = projectsNamed(query, threads);
  const gap = projects.length > MOST_PROJECTS ? `Only the first ${MOST_PROJECTS} projects are shown.` : undefined;
  return projects.slice(0, MOST_PROJECTS).map((project) => {
    const own = threadsOf(project, threads);
    // A thread can be listed for its title too.
    const entries = threadEntries("", own, RECENT_THREADS).map((entry): Entry => ({ ...entry, id: `own ${entry.id}` }));
    const id = placeKey(project.place);
    const label = `All ${formatNumber(own.length)} threads in ${project.title}`;
    if (own.length > RECENT_THREADS) entries.push({ id: `all ${id}`, label, scope: project });
    return { id, name: `Project ${project.title}`, entries: [...entries, newThreadEntry(project)], gap };
  });
}

function threadsOf({ place }: Project, threads: ThreadSummary[]): ThreadSummary[] {
  return threads.filter((thread) => {
    const { computer, folder } = projectOf(thread);
    return computer === place.computer && folder === place.folder;
  });
}
