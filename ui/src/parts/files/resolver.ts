// Which names are files. The answers are kept until the folder may have changed, and asked for in batches.

import { call, listen } from "../../api/calls";
import { coalesce } from "../../api/coalesce";
import { findComputer, hasCall, onConnected } from "../../api/computers";
import type { ThreadId } from "../../api/generated";
import { computerOf } from "../../api/threadIds";
import { useThreads } from "../threads/store";

/** The engine's own bound. */
const BATCH = 200;
const MOST_KEPT = 20_000;
const MOST_THREADS = 20;
/** What is drawn asks only after this long, so that neither a first paint nor a stream waits behind its calls. */
const GATHER_MS = 150;
/** A working agent changes the folder all the time. */
const ASK_AGAIN_MS = 1000;

interface Watcher {
  names: string[];
  onAnswer: () => void;
}

class Resolver {
  /** A doubted answer stays until the next has come, so that links do not flicker. */
  readonly paths = new Map<string, string | null>();
  readonly watchers = new Set<Watcher>();
  private trusted = new Set<string>();
  private readonly wanted = new Set<string>();
  private timer?: ReturnType<typeof setTimeout>;
  private readonly threadId: ThreadId;

  constructor(threadId: ThreadId) {
    this.threadId = threadId;
  }

  async resolve(names: string[]): Promise<(string | null)[]> {
    for (const name of names) this.wanted.add(name);
    await this.ask();
    return names.map((name) => this.paths.get(name) ?? null);
  }

  askIn(milliseconds: number) {
    if (this.watchers.size === 0) return;
    this.timer ??= setTimeout(() => {
      this.timer = undefined;
      this.ask();
    }, milliseconds);
  }

  doubt() {
    this.trusted = new Set();
    this.askIn(ASK_AGAIN_MS);
  }

  private readonly ask = coalesce(async () => {
    const needed = new Set([...this.wanted, ...[...this.watchers].flatMap(({ names }) => names)]);
    this.wanted.clear();
    if (this.paths.size > MOST_KEPT) this.keepOnly(needed);
    // If the folder changes meanwhile, these answers go into a set that no longer counts.
    const { threadId, trusted } = this;
    const names = [...needed].filter((name) => !trusted.has(name));
    if (!hasCall(findComputer(computerOf(threadId)), "file/resolve")) return;
    for (let from = 0; from < names.length; from += BATCH) {
      const batch = names.slice(from, from + BATCH);
      // Without an answer the names stay plain text, and the link's or the folder's notice says why.
      const answer = await call("file/resolve", { threadId, paths: batch }).catch(() => undefined);
      if (!answer) return;
      batch.forEach((name, index) => {
        this.paths.set(name, answer.paths[index] ?? null);
        trusted.add(name);
      });
      for (const { onAnswer } of this.watchers) onAnswer();
    }
  });

  private keepOnly(names: Set<string>) {
    for (const name of this.paths.keys()) if (!names.has(name)) this.paths.delete(name);
    this.trusted = new Set();
  }
}

const resolvers = new Map<ThreadId, Resolver>();

function resolverOf(threadId: ThreadId): Resolver {
  const known = resolvers.get(threadId);
  if (known) return known;
  const unused = resolvers.size >= MOST_THREADS && [...resolvers].find(([, { watchers }]) => watchers.size === 0);
  if (unused) resolvers.delete(unused[0]);
  const made = new Resolver(threadId);
  resolvers.set(threadId, made);
  return made;
}

function doubtAll(applies: (threadId: ThreadId) => boolean) {
  for (const [threadId, resolver] of resolvers) if (applies(threadId)) resolver.doubt();
}

listen(({ method, params }, computer) => {
  // Ignored files are not watched, so the end of a turn counts too.
  if (method === "turn/ended") resolvers.get(params.threadId)?.doubt();
  if (method !== "folder/changed") return;
  const folderOf = (threadId: ThreadId) => useThreads.getState().threads?.find(({ id }) => id === threadId)?.folder;
  doubtAll((threadId) => computerOf(threadId) === computer && folderOf(threadId) === params.folder);
});
onConnected((computer) => doubtAll((threadId) => computerOf(threadId) === computer));
window.addEventListener("focus", () => doubtAll(() => true));

/** For each name, the path of its file, or null. It never rejects. */
export function resolveFiles(threadId: ThreadId, names: string[]): Promise<(string | null)[]> {
  return resolverOf(threadId).resolve(names);
}

/** What was last heard of the name. */
export function knownFile(threadId: ThreadId, name: string): string | undefined {
  return resolvers.get(threadId)?.paths.get(name) ?? undefined;
}

/** Keeps `knownFile` up to date for these names. Returns the function that stops it. */
export function watchFiles(threadId: ThreadId, watcher: Watcher): () => void {
  const resolver = resolverOf(threadId);
  resolver.watchers.add(watcher);
  resolver.askIn(GATHER_MS);
  return () => resolver.watchers.delete(watcher);
}
