import type { DiffLine } from "./lines";

export interface ParsedFile {
  /** Empty if the diff names no file. */
  path: string;
  change?: "new" | "deleted";
  lines: DiffLine[];
}

const HUNK = /^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@ ?(.*)/;
const NO_FILE = "/dev/null";

/** Reads a unified diff. Agents clip and hand-write theirs, so no line is refused, and none of a hunk is dropped. */
export function parseDiff(diff: string): ParsedFile[] {
  const files: ParsedFile[] = [];
  const source = diff.replace(/\n$/, "").split("\n");
  let hunk: { old: number; new: number; oldEnd: number; newEnd: number } | undefined;

  function add(line: DiffLine) {
    if (files.length === 0) files.push({ path: "", lines: [] });
    files.at(-1)?.lines.push(line);
  }

  for (let index = 0; index < source.length; index++) {
    const [line = "", next = ""] = source.slice(index, index + 2);
    if (hunk && hunk.old >= hunk.oldEnd && hunk.new >= hunk.newEnd) hunk = undefined;
    const range = HUNK.exec(line);
    const text = line.slice(1);
    // Inside a hunk, these are a removed "-- …" and an added "++ …".
    if (!hunk && line.startsWith("--- ") && next.startsWith("+++ ")) {
      files.push({ ...fileOf(line.slice(4), next.slice(4)), lines: [] });
      index++;
    } else if (range) {
      const [old, fresh] = [Number(range[1]), Number(range[3])];
      hunk = { old, new: fresh, oldEnd: old + Number(range[2] ?? 1), newEnd: fresh + Number(range[4] ?? 1) };
      if (files.at(-1)?.lines.length) add({ kind: "gap", text: range[5] ?? "" });
    } else if (line.startsWith("+")) {
      add({ kind: "added", text, number: hunk && hunk.new++ });
    } else if (line.startsWith("-")) {
      add({ kind: "removed", text, number: hunk && hunk.old++ });
    } else if (line.startsWith(" ") || (hunk && line === "")) {
      if (hunk) hunk.old++;
      add({ kind: "kept", text, number: hunk && hunk.new++ });
    } else if (line && !/^(diff --git|index) /.test(line)) {
      add({ kind: "note", text: line });
      if (!line.startsWith("\\")) hunk = undefined;
    }
  }
  return files;
}

function fileOf(before: string, after: string): Omit<ParsedFile, "lines"> {
  const fromGit = before.startsWith("a/") && after.startsWith("b/");
  const [from, to] = fromGit ? [before.slice(2), after.slice(2)] : [before, after];
  if (from === NO_FILE) return { path: to, change: "new" };
  if (to === NO_FILE) return { path: from, change: "deleted" };
  return { path: from === to ? to : `${from} → ${to}` };
}
