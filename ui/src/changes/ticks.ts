import type { Changes, ThreadId } from "../api/generated";
import type { Ticks } from "../parts/diff/FileList";
import { useKept } from "../parts/drafts/kept";

/** The user's own ticks and unticks. */
type Choices = [path: string, ticked: boolean][];

const NONE: Choices = [];

/** Which files go into the commit. Those of `own` start ticked, and without it all do. */
export function useTicks(threadId: ThreadId, changes: Changes | undefined, own: string[] | null | undefined) {
  const [choices, setChoices] = useKept(`${threadId} ticked`, NONE);
  const [files, chosen, isOwn] = [changes?.files ?? [], new Map(choices), own && new Set(own)];
  const needed = new Set(
    files.flatMap((file) => (changes?.concludes && (file.staged || file.conflict) ? [file.path] : [])),
  );
  const has = (path: string) => needed.has(path) || (chosen.get(path) ?? isOwn?.has(path) ?? true);
  const paths = files.map(({ path }) => path);

  const ticks: Ticks = {
    has,
    isFixed: (path) => needed.has(path),
    set: (path, on) => setChoices([...new Map(choices).set(path, on)]),
  };
  return {
    ticks,
    ticked: paths.filter(has),
    hasChoice: needed.size < files.length,
    tickAll: (on: boolean) => setChoices(paths.flatMap((path) => (needed.has(path) ? [] : [[path, on]]))),
    /** After a commit. A file that was left out of it stays unticked. */
    forgetCommitted: () => setChoices((all) => all.filter(([path, on]) => !on && paths.includes(path))),
  };
}
