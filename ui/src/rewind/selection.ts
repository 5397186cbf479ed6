// The user's ticks and picks in a plan. A plan drops the files that they rule out, so those are remembered here.

import type { FileChange, FilePlan, Pick } from "../api/generated";

export interface Selection {
  /** What was listed when the user last ticked or picked. */
  files: FileChange[];
  folders: string[];
  collisions: string[];
  unticked: ReadonlySet<string>;
  picks: ReadonlyMap<string, Pick>;
}

/** All that there is to choose from: what the plan lists, and what has been chosen out of it. */
export function offered(plan: FilePlan, selection?: Selection): Selection {
  const { unticked = new Set<string>(), picks = new Map<string, Pick>() } = selection ?? {};
  const collisions = [...new Set([...plan.conflicts, ...picks.keys()])].sort();
  const planned = plan.files.filter(({ path }) => !picks.has(path));
  if (!selection) return { files: planned, folders: plan.folders, collisions, unticked, picks };
  // In the order first shown, so that no row moves under the pointer.
  const files = new Map([...selection.files, ...planned].map((file) => [file.path, file]));
  for (const { path } of plan.skipped) files.delete(path);
  const folders = [...new Set([...selection.folders, ...plan.folders])];
  return { files: [...files.values()], folders, collisions, unticked, picks };
}

export function withTicks(selection: Selection, paths: string[], ticked: boolean): Selection {
  const unticked = new Set(selection.unticked);
  for (const path of paths) unticked[ticked ? "delete" : "add"](path);
  return { ...selection, unticked };
}

export function withPick(selection: Selection, path: string, pick: Pick): Selection {
  return { ...selection, picks: new Map(selection.picks).set(path, pick) };
}

/** "a/b" gives "a" and "a/b". */
export function pathsUpTo(path: string): string[] {
  return path.split("/").map((_, depth, names) => names.slice(0, depth + 1).join("/"));
}

export function toParams({ files, folders, collisions, unticked, picks }: Selection): {
  paths?: string[];
  picks?: Record<string, Pick>;
} {
  // A path stands for all that is under it, so none is named that has an unticked file there.
  const staying = new Set([...unticked].flatMap(pathsUpTo));
  const paths = [...files.map(({ path }) => path), ...folders, ...collisions].filter(
    (path) => path !== "." && !staying.has(path),
  );
  return {
    paths: unticked.size > 0 ? paths : undefined,
    picks: picks.size > 0 ? Object.fromEntries(picks) : undefined,
  };
}
