import { call } from "../api/calls";
import type { Changes, OwnFiles, StagedChange, ThreadId } from "../api/generated";
import { Button } from "../parts/components/Button";
import { Callout } from "../parts/components/Callout";
import { Fold } from "../parts/components/Fold";
import { PathList, SkippedList } from "../parts/components/PathList";
import { count } from "../parts/lib/format";
import { spellOutPath } from "../parts/lib/invisible";
import { attempt } from "../parts/refusals/attempt";

/** How far the thread's scope falls short of being the thread's work. */
export function ThreadNote({ own: { paths, turn } }: { own: OwnFiles }) {
  const isLate = turn !== null && turn > 1;
  if (turn === null || (paths && !isLate)) return null;
  return (
    <Callout tone="info">
      {isLate && `This starts at turn ${turn}, since no earlier checkpoint is kept. `}
      {!paths && "A turn has no checkpoint, so this shows every file that changed, whoever changed it."}
    </Callout>
  );
}

/** What git tells of that is not among the files. An older host tells of neither. */
export function GitNotes({ threadId, changes, reload }: { threadId: ThreadId; changes: Changes; reload: () => void }) {
  const { stagedOnly = [], leftOut = [] } = changes;
  const [only] = stagedOnly.length === 1 ? stagedOnly : [];
  const paths = stagedOnly.flatMap(({ path, renamedFrom }) => (renamedFrom ? [renamedFrom, path] : [path]));
  const unstage = () =>
    attempt("Could not unstage", () => call("changes/unstage", { threadId, paths }).finally(reload));
  return (
    <>
      {stagedOnly.length > 0 && (
        <Callout
          tone="info"
          actions={
            <Button small onClick={unstage}>
              Unstage
            </Button>
          }
        >
          {only ? (
            `${describe(only)} is still staged, but is not in the folder.`
          ) : (
            <Fold summary={`${count(stagedOnly.length, "change")} are still staged, but are not in the folder`}>
              <PathList
                rows={stagedOnly.map(({ path, renamedFrom }) => ({
                  path,
                  detail: renamedFrom && `renamed from ${spellOutPath(renamedFrom)}`,
                }))}
              />
            </Fold>
          )}
        </Callout>
      )}
      {leftOut.length > 0 && (
        <Fold summary={`${count(leftOut.length, "path")} cannot be committed from here`}>
          <SkippedList skipped={leftOut} />
        </Fold>
      )}
    </>
  );
}

function describe({ path, action, renamedFrom }: StagedChange): string {
  if (renamedFrom) return `The rename of ${spellOutPath(renamedFrom)} to ${spellOutPath(path)}`;
  return `${{ restore: "A change to", remove: "The addition of", bringBack: "The deletion of" }[action]} ${spellOutPath(path)}`;
}
