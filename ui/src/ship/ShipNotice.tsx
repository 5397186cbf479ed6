import type { Conflict, GitStatus, ThreadSummary } from "../api/generated";
import { useFolderCall } from "../api/useFolderCall";
import { AGENTS } from "../parts/agents/kinds";
import { Button } from "../parts/components/Button";
import { Callout } from "../parts/components/Callout";
import { PathList } from "../parts/components/PathList";
import { handToComposer } from "../parts/drafts/handToComposer";
import { count } from "../parts/lib/format";
import { Refusal } from "../parts/refusals/Refusal";
import { showAbort, showPull } from "./confirmations";
import { Questions } from "./Questions";
import { dismissFailure, useFailures } from "./run";
import { StepProgress } from "./StepProgress";
import { useStatus } from "./status";
import { OPERATIONS, resolvePrompt, wayToFinish } from "./words";

const CONFLICTS: Record<Conflict, string> = {
  marked: "has conflict markers",
  unmarked: "has no markers",
  deleted: "deleted on one side",
};

interface Props {
  thread: ThreadSummary;
  onShowChanges: () => void;
}

/** What git asks, does or has refused, and a merge that is under way. */
export function ShipNotice({ thread, onShowChanges }: Props) {
  const status = useStatus(thread.id);
  return (
    <>
      <Questions inView={thread.id} />
      <StepProgress threadId={thread.id} />
      <Failure thread={thread} />
      {status?.operation && <UnderWay thread={thread} status={status} onShowChanges={onShowChanges} />}
    </>
  );
}

function Failure({ thread }: { thread: ThreadSummary }) {
  const error = useFailures((all) => all[thread.id]);
  if (!error) return null;
  const dismiss = (
    <Button small onClick={() => dismissFailure(thread.id)}>
      Dismiss
    </Button>
  );
  // A refusal has no buttons for this code.
  if (error.data.code === "linkLost")
    return (
      <Callout tone="warning" urgent actions={dismiss}>
        {error.message} Look how the branch stands before you repeat it.
      </Callout>
    );
  const wayOut = (
    <>
      {error.data.code === "pushRejected" && (
        <Button small onClick={() => showPull(thread)}>
          Pull
        </Button>
      )}
      {dismiss}
    </>
  );
  return <Refusal error={error} wayOut={wayOut} />;
}

function UnderWay({ thread, status, onShowChanges }: Props & { status: GitStatus }) {
  const { operation, conflicts } = status;
  const { result } = useFolderCall(thread.folder, "changes/read", conflicts > 0 ? { threadId: thread.id } : null);
  const rows = result?.files.flatMap(({ path, conflict }) => (conflict ? { path, detail: CONFLICTS[conflict] } : []));
  const paths = rows?.map(({ path }) => path) ?? [];
  const actions = (
    <>
      {paths.length > 0 && !AGENTS[thread.agent].runsScripts && (
        <Button small onClick={() => handToComposer(thread.id, resolvePrompt(operation, paths))}>
          Ask the agent to resolve
        </Button>
      )}
      <Button small onClick={onShowChanges}>
        Show the changes
      </Button>
      <Button small onClick={() => showAbort(thread)}>
        Abort
      </Button>
    </>
  );
  const finish = wayToFinish(status);
  return (
    <Callout tone="warning" stacked={conflicts > 0} actions={actions}>
      <p>
        <b>{operation === "am" ? "Git is applying patches." : `A ${OPERATIONS[operation ?? "merge"]} is under way.`}</b>{" "}
        {conflicts > 0
          ? `Git has ${count(conflicts, "file")} in conflict. Once that is resolved, ${finish}.`
          : `No file is in conflict, so you can ${finish}.`}
      </p>
      {rows?.[0] && <PathList rows={rows} />}
    </Callout>
  );
}
