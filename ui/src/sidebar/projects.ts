import type { ThreadId, ThreadSummary } from "../api/generated";
import { folderName } from "../lib/format";

export interface Project {
  folder: string;
  /** As much of the path as tells it from the other projects. */
  name: string;
  rows: { thread: ThreadSummary; depth: number }[];
}

/** Groups threads by folder, in the list's order. A sub-thread follows its parent, wherever it works. */
export function groupByProject(threads: ThreadSummary[]): Project[] {
  const ids = new Set(threads.map(({ id }) => id));
  const children = new Map<ThreadId | null, ThreadSummary[]>();
  for (const thread of threads) {
    const parent = thread.parentId && ids.has(thread.parentId) ? thread.parentId : null;
    children.set(parent, [...(children.get(parent) ?? []), thread]);
  }
  const rowsFrom = (thread: ThreadSummary, depth: number): Project["rows"] => [
    { thread, depth },
    ...(children.get(thread.id) ?? []).flatMap((child) => rowsFrom(child, depth + 1)),
  ];

  const roots = children.get(null) ?? [];
  const folders = [...new Set(roots.map(({ folder }) => folder))];
  return folders.map((folder) => ({
    folder,
    name: distinctName(folder, folders),
    rows: roots.filter((root) => root.folder === folder).flatMap((root) => rowsFrom(root, 0)),
  }));
}

function distinctName(folder: string, folders: string[]): string {
  for (let depth = 1; ; depth++) {
    const name = folderName(folder, depth);
    const clashes = folders.some((other) => other !== folder && folderName(other, depth) === name);
    if (!clashes || name === folderName(folder, depth + 1)) return name;
  }
}
