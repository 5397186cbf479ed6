import type { Conflict, GitStatus, ThreadSummary } from "../api/generated";
import { useFolderCall } from "../api/useFolderCall";
import { AGENTS } from "../parts/agents/kinds";
import { Button } from "../parts/components/Button";
import { Callout } from "../parts/components/Callout";
import { PathList } from "../parts/components/PathList";
import { handToComposer } from "../parts/drafts/handToComposer";
import { count } from "../parts/lib/format";
import { useFormInView } from "./committing";
import { showAbort } from "./confirmations";
import { FailureNote } from "./FailureNote";
import { Questions } from "./Questions";
import { StepProgress } from "./StepProgress";
import { useStatus } from "./status";
import { deletion, OPERATIONS, resolvePrompt, wayToFinish } from "./words";

const CONFLICTS: Partial<Record<Conflict, string>> = {
  marked: "has conflict markers",
  unmarked: "has no markers",
};

interface Props {
  thread: ThreadSummary;
  onShowChanges: () => void;
}

/** What git asks, does or has refused, and a merge that is under way. */
export function ShipNotice({ thread, onShowChanges }: Props) {
  const status = useStatus(thread.id);
  // Changes then lists the conflicts and shows a refused commit itself, and needs the room.
  const isListed = useFormInView(({ threadId }) => threadId === thread.id);
  return (
    <>
      <Questions inView={thread.id} />
      <StepProgress threadId={thread.id} />
      {!isListed && <FailureNote thread={thread} refused="commit" />}
      <FailureNote thread={thread} refused="step" />
      {status?.operation && <UnderWay {...{ thread, status, isListed, onShowChanges }} />}
    </>
  );
}

function UnderWay({ thread, status, isListed, onShowChanges }: Props & { status: GitStatus; isListed: boolean }) {
  const { operation, conflicts } = status;
  const { result } = useFolderCall(thread.folder, "changes/read", conflicts > 0 ? { threadId: thread.id } : null);
  const rows = result?.files.flatMap((file) =>
    file.conflict ? { path: file.path, detail: CONFLICTS[file.conflict] ?? deletion(file) } : [],
  );
  const paths = rows?.map(({ path }) => path) ?? [];
  const actions = (
    <>
      {paths.length > 0 && !AGENTS[thread.agent].runsScripts && (
        <Button small onClick={() => handToComposer(thread.id, resolvePrompt(operation, paths))}>
          Ask the agent to resolve
        </Button>
      )}
      {!isListed && (
        <Button small onClick={onShowChanges}>
          Show the changes
        </Button>
      )}
      <Button small onClick={() => showAbort(thread)}>
        Abort
      </Button>
    </>
  );
  const finish = wayToFinish(status);
  return (
    <Callout tone="warning" stacked={conflicts > 0 && !isListed} actions={actions}>
      <p>
        <b>{operation === "am" ? "Git is applying patches." : `A ${OPERATIONS[operation ?? "merge"]} is under way.`}</b>{" "}
        {conflicts > 0
          ? `Git has ${count(conflicts, "file")} in conflict. Once that is resolved, ${finish}.`
          : `No file is in conflict, so you can ${finish}.`}
      </p>
      {!isListed && rows?.[0] && <PathList rows={rows} />}
    </Callout>
  );
}
