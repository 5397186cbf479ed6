// Reads the diffs of the files that are near the view, a few at a time.

import { isLinkError, toApiError } from "../api/errors";
import type { ApiError, FileDiff } from "../api/generated";
import { factsOf } from "../parts/diff/facts";
import { type DiffLine, toLines } from "../parts/diff/lines";

const AT_ONCE = 4;
/** Past this many characters, the diffs that were read first and are out of view are let go. */
const MOST_HELD = 30_000_000;

export interface Loaded {
  diff: FileDiff;
  lines: DiffLine[];
  facts: string[];
}

export type Read = { loaded: Loaded; error?: undefined } | { loaded?: undefined; error: ApiError };
type Load = (path: string) => Promise<FileDiff>;

export class Reader {
  /** What was read of a file stays until the next reading has come, and is the same object if nothing differs. */
  readonly reads = new Map<string, Read>();
  #load?: Load;
  #near: string[] = [];
  #watched: string[] = [];
  #asked = new Set<string>();
  readonly #running = new Set<string>();
  readonly #onRead: (path: string, version: string | undefined, differs: boolean) => void;

  constructor(onRead: (path: string, version: string | undefined, differs: boolean) => void) {
    this.#onRead = onRead;
  }

  /** All that was read before is now in doubt. Without `load`, reading stops. */
  readWith(load: Load | undefined) {
    this.#load = load;
    this.#asked = new Set();
    this.#next();
  }

  want(near: string[]) {
    this.#near = near;
    this.#next();
  }

  /** These are read wherever they are, one at a time and only while nothing else is. */
  watch(paths: string[]) {
    this.#watched = paths;
    this.#next();
  }

  #next() {
    const isDue = (path: string) => !this.#running.has(path) && !this.#asked.has(path);
    for (const path of this.#near) {
      const wasLetGo = !this.reads.has(path) && !this.#running.has(path);
      if (this.#running.size < AT_ONCE && (isDue(path) || wasLetGo)) this.#read(path);
    }
    const watched = this.#running.size === 0 && this.#watched.find(isDue);
    if (watched) this.#read(watched);
  }

  async #read(path: string) {
    if (!this.#load) return;
    this.#running.add(path);
    this.#asked.add(path);
    const old = this.reads.get(path);
    const read = await this.#load(path)
      .then((diff): Read => {
        // An older host gives no version.
        const isSame = diff.version !== undefined && old?.loaded?.diff.version === diff.version;
        return isSame && old ? old : { loaded: { diff, lines: toLines(diff), facts: factsOf(diff) } };
      })
      .catch((thrown): Read => {
        const error = toApiError(thrown);
        return old && isLinkError(error) ? old : { error };
      });
    this.#running.delete(path);
    this.reads.set(path, read);
    if (read !== old) this.#letGo();
    this.#onRead(path, read.loaded?.diff.version, read !== old);
    this.#next();
  }

  #letGo() {
    let held = 0;
    for (const [path, { loaded }] of [...this.reads].reverse()) {
      for (const side of loaded ? [loaded.diff.old, loaded.diff.new] : [])
        held += side.type === "text" ? side.text.length : side.type === "image" ? side.bytes : 0;
      if (held > MOST_HELD && !this.#near.includes(path)) this.reads.delete(path);
    }
  }
}
