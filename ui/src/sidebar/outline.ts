// The lines of the sidebar, top to bottom.

import { perComputer } from "../api/computers";
import type { ThreadId, ThreadStatus, ThreadSummary } from "../api/generated";
import { folderName } from "../parts/lib/format";
import { type AttemptThread, attemptsIn, groupOf } from "../parts/threads/attempts";
import { type Place, placeKey, projectOf } from "../parts/threads/place";
import { childrenIn } from "../parts/threads/tree";
import { needsUser } from "../parts/threads/waiting";

/** Most pressing first. A failure can stay for weeks, so it must not hide what goes on now. */
const STATES = ["waiting", "working", "settingUp", "queued", "failed", "held", "unread", "idle"] as const;
export type State = ThreadStatus | "settingUp" | "held" | "unread";

export const ARCHIVE = "archive";
/** By the key of a line. Only the archive is folded, until the user says otherwise. */
export type Folds = Record<string, boolean | undefined>;

export interface ThreadLine {
  type: "thread";
  key: ThreadId;
  thread: ThreadSummary;
  depth: number;
  /** Set under the head of its group of attempts. */
  member?: AttemptThread;
  /** Absent if no thread is under it. */
  folded?: boolean;
  /** The most pressing state among the threads that the fold hides. */
  hidden: State;
}

export interface Heading {
  key: string;
  folded: boolean;
  /** The number of threads under it. */
  size: number;
  hidden: State;
}

export interface AttemptsLine extends Heading {
  type: "attempts";
  first: AttemptThread;
  depth: number;
}

export type Line =
  | ThreadLine
  | AttemptsLine
  | { type: "pinned"; key: string }
  /** `name` is as much of the path as tells it from its computer's other projects. */
  | (Heading & { type: "project"; place: Place; name: string })
  | (Heading & { type: "archive" });

interface Tree {
  thread: ThreadSummary;
  under: Tree[];
}

/** Pinned threads, then each project's, then the archive. A sub-thread follows its parent, wherever it works. */
export function outline(threads: ThreadSummary[], folds: Folds): Line[] {
  const { pinned, projects, archived } = plant(threads);
  const places = [...projects.values()].map(({ place }) => place);
  const namesOn = perComputer((id) =>
    distinctNames(places.flatMap(({ computer, folder }) => (computer === id ? folder : []))),
  );
  const linesOf = (trees: Tree[], depth = 0): Line[] =>
    gather(trees).flatMap((group) => {
      const threads = group.map(({ thread }) => thread);
      const key = threads[0] && groupOf(threads[0]);
      const members = attemptsIn(key, threads);
      const [first] = members;
      if (!key || !first || members.length < 2) return group.flatMap((tree) => linesOfTree(tree, depth));
      const folded = folds[key] ?? false;
      const hidden = mostPressing(folded ? threadsIn(group) : []);
      const head: Line = { type: "attempts", key, first, depth, folded, size: members.length, hidden };
      const linesOfMember = (member: AttemptThread) =>
        group.flatMap((tree) => (tree.thread === member ? linesOfTree(tree, depth + 1, member) : []));
      return folded ? [head] : [head, ...members.flatMap(linesOfMember)];
    });
  function linesOfTree({ thread, under }: Tree, depth: number, member?: AttemptThread): Line[] {
    const folded = under.length > 0 ? (folds[thread.id] ?? false) : undefined;
    const hidden = mostPressing(folded ? threadsIn(under) : []);
    const line: Line = { type: "thread", key: thread.id, thread, depth, member, folded, hidden };
    return folded ? [line] : [line, ...linesOf(under, depth + 1)];
  }

  const lines: Line[][] = [];
  if (pinned.length > 0) lines.push([{ type: "pinned", key: "pinned" }], linesOf(pinned));
  for (const [key, { place, trees }] of projects) {
    const [folded, inside] = [folds[key] ?? false, threadsIn(trees)];
    const name = namesOn(place.computer).get(place.folder) ?? place.folder;
    const hidden = mostPressing(folded ? inside : []);
    lines.push([{ type: "project", key, place, name, folded, size: inside.length, hidden }]);
    if (!folded) lines.push(linesOf(trees));
  }
  if (archived.length > 0) {
    const [folded, inside] = [folds[ARCHIVE] ?? true, threadsIn(archived)];
    // What is over in the archive no longer asks for attention.
    const hidden = mostPressing(folded ? inside.filter(({ working }) => working) : []);
    lines.push([{ type: "archive", key: ARCHIVE, folded, size: inside.length, hidden }]);
    if (!folded) lines.push(linesOf(archived));
  }
  return lines.flat();
}

export function stateOf(thread: ThreadSummary): State {
  const { status, setup, heldPrompts, unread } = thread;
  if (needsUser(thread)) return "waiting";
  if (setup?.state === "running") return "settingUp";
  if (status !== "idle") return status;
  return heldPrompts > 0 ? "held" : unread ? "unread" : "idle";
}

function plant(threads: ThreadSummary[]) {
  const children = childrenIn(threads);
  const ids = new Set<ThreadId | null>(threads.map(({ id }) => id));
  const [pinned, archived]: [Tree[], Tree[]] = [[], []];
  const projects = new Map<string, { place: Place; trees: Tree[] }>();

  function treesOf(project: Place): Tree[] {
    const entry = projects.get(placeKey(project)) ?? { place: project, trees: [] };
    projects.set(placeKey(project), entry);
    return entry.trees;
  }

  function place(thread: ThreadSummary, parent?: Tree, parentsShelf?: Tree[]) {
    const tree: Tree = { thread, under: [] };
    // A pin takes the threads under it along. In the archive is only what is archived itself.
    const shelf = thread.archived ? archived : thread.pinned || parentsShelf === pinned ? pinned : undefined;
    if (parent && shelf === parentsShelf) parent.under.push(tree);
    else if (shelf) shelf.push(tree);
    else treesOf(projectOf(thread)).push(tree);
    for (const child of children.get(thread.id) ?? []) place(child, tree, shelf);
  }
  for (const thread of threads) if (!ids.has(thread.parentId)) place(thread);
  return { pinned, projects, archived };
}

/** The attempts of a group come together where the first of them is. Any other thread is alone. */
function gather(trees: Tree[]): Tree[][] {
  const groups = new Map<string, Tree[]>();
  for (const tree of trees) {
    const key = groupOf(tree.thread) ?? tree.thread.id;
    groups.set(key, [...(groups.get(key) ?? []), tree]);
  }
  return [...groups.values()];
}

function threadsIn(trees: Tree[]): ThreadSummary[] {
  return trees.flatMap(({ thread, under }) => [thread, ...threadsIn(under)]);
}

function mostPressing(threads: ThreadSummary[]): State {
  return STATES.find((state) => threads.some((thread) => stateOf(thread) === state)) ?? "idle";
}

function distinctNames(folders: string[]): Map<string, string> {
  const names = new Map<string, string>();
  for (let depth = 1, left = folders; left.length > 0; depth++) {
    const uses = new Map<string, number>();
    for (const name of left.map((folder) => folderName(folder, depth))) uses.set(name, (uses.get(name) ?? 0) + 1);
    left = left.filter((folder) => {
      const name = folderName(folder, depth);
      names.set(folder, name);
      return uses.get(name) !== 1 && name !== folderName(folder, depth + 1);
    });
  }
  return names;
}
