import { CircleStop } from "lucide-react";
import { type ReactNode, use, useEffect, useState } from "react";
import { call } from "../../api/calls";
import { isLinkError, isLinkLost } from "../../api/errors";
import { useLinkSince, useWentWithHost } from "../../api/failures";
import type { ApiError, ErrorCode, NamedThread } from "../../api/generated";
import { computerOf } from "../../api/threadIds";
import { useAction } from "../../api/useAction";
import { Button } from "../components/Button";
import { Callout } from "../components/Callout";
import { sentence } from "../lib/sentence";
import { BlockConfirm } from "../overlays/Dialog";
import { useThreads } from "../threads/store";

const MENDED_BY_STOPPING: ErrorCode[] = ["threadWorking", "subThreadsWorking", "folderBusy"];

export const STOPPED = "Stopped before it was done.";

interface Props {
  error: ApiError;
  onRetry?: () => void;
  /** Called once the threads in the way have been told to stop. */
  onStopped?: () => void;
  /** A button for a way out that only the caller can take. */
  wayOut?: ReactNode;
  /** A sentence to follow the message. */
  remark?: string;
}

/** The engine's message as a sentence, with the ways out that a button can take. A stop is no failure. */
export function Refusal({ error, onRetry, onStopped, wayOut, remark }: Props) {
  const stopping = useAction();
  const [mended, setMended] = useState<ApiError>();
  const inTheWay = MENDED_BY_STOPPING.includes(error.data.code) ? error.data.threads : [];
  const haveStopped = useHaveStopped(error, inTheWay, mended === error);

  // What may have happened must not be done again by a second press.
  const lost = isLinkLost(error);
  const blockConfirm = use(BlockConfirm);
  const isBack = useLinkSince(error) === "back";
  const wentWithHost = useWentWithHost(error);
  useEffect(() => {
    if (!lost || !blockConfirm) return;
    blockConfirm(true);
    return () => blockConfirm(false);
  }, [lost, blockConfirm]);
  if (lost)
    return (
      <Callout tone="warning" urgent>
        {wordsFor(error, isBack)}
      </Callout>
    );

  // Only a dialog covers the link's own notice.
  if (wentWithHost) return blockConfirm && !isBack && <Callout tone="info">This shows once the link is back.</Callout>;

  async function stop() {
    if (error.data.code === "subThreadsWorking") await holdParentsOf(inTheWay);
    await Promise.all(inTheWay.map(({ id }) => call("turn/stop", { threadId: id })));
    setMended(error);
    onStopped?.();
  }

  const again = onRetry && (
    <Button small onClick={onRetry}>
      Try again
    </Button>
  );
  if (haveStopped) {
    return (
      <Callout tone="info" urgent actions={again}>
        {inTheWay.length === 1 ? `“${inTheWay[0]?.title}” has` : "Those threads have"} stopped, so you can try again.
      </Callout>
    );
  }

  const actions = (inTheWay.length > 0 || onRetry || wayOut) && (
    <>
      {wayOut}
      {inTheWay.length > 0 && (
        <Button
          small
          icon={CircleStop}
          busy={stopping.busy}
          disabled={mended === error}
          onClick={() => stopping.run(stop)}
        >
          {mended === error ? "Stopped" : stopLabel(inTheWay.length)}
        </Button>
      )}
      {again}
    </>
  );
  const stopped = error.data.code === "stopped";
  return (
    <Callout tone={stopped || isLinkError(error) ? "info" : "error"} urgent actions={actions}>
      <p>
        {stopped ? STOPPED : wordsFor(error, isBack)}
        {remark && ` ${remark}`}
      </p>
      {stopping.error && <p>{sentence(stopping.error.message)}</p>}
    </Callout>
  );
}

/** A thread at rest can be in the way too, by its subagents. So only one that was seen working, or was stopped, counts. */
function useHaveStopped(error: ApiError, inTheWay: NamedThread[], wereStopped: boolean): boolean {
  const working = useThreads(
    ({ threads }) => inTheWay.filter((named) => threads?.some(({ id, working }) => working && id === named.id)).length,
  );
  const isKnown = useThreads(({ current }) => inTheWay.every(({ id }) => current.includes(computerOf(id))));
  const [seenWorking, setSeenWorking] = useState<ApiError>();
  if (working > 0 && working === inTheWay.length && seenWorking !== error) setSeenWorking(error);
  return isKnown && working === 0 && (wereStopped || seenWorking === error);
}

function wordsFor(error: ApiError, isBack: boolean): string {
  if (!isLinkError(error)) return sentence(error.message);
  const wayOut = isLinkLost(error) ? "check what happened before you repeat it" : "you can try again";
  return `${error.message} ${isBack ? "The link is back, so" : "Once the link is back,"} ${wayOut}.`;
}

/** A stopped sub-thread reports that, which would set its parent working and so in the way. */
function holdParentsOf(children: NamedThread[]) {
  const stopped = useThreads.getState().threads?.filter(({ id }) => children.some((child) => child.id === id));
  const parents = new Set(stopped?.flatMap(({ parentId }) => parentId ?? []));
  return Promise.all([...parents].map((threadId) => call("queue/hold", { threadId })));
}

function stopLabel(threads: number): string {
  return threads === 1 ? "Stop that thread" : `Stop those ${threads} threads`;
}
