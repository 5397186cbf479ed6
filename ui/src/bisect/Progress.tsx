import { nameOf, useIsConnected } from "../api/computers";
import type { Bisect, ThreadId } from "../api/generated";
import { computerOf } from "../api/threadIds";
import { Callout } from "../parts/components/Callout";
import { Spinner } from "../parts/components/Spinner";
import { Tail } from "../parts/output/Tail";
import styles from "./bisect.module.css";
import { StopButton } from "./StopButton";
import { describeProgress, type IsCut, nameFiles } from "./words";

interface Props {
  threadId: ThreadId;
  bisect: Bisect;
  isCut: IsCut;
  /** The user has come to start another. */
  isInTheWay: boolean;
}

export function Progress({ threadId, bisect, isCut, isInTheWay }: Props) {
  const computer = computerOf(threadId);
  const isConnected = useIsConnected(computer);
  const state = bisect.trying === null ? undefined : bisect.states[bisect.trying];
  const files = state ? nameFiles(state, isCut) : "the files";
  return (
    <>
      {isInTheWay && <Callout tone="info">This search has to end, or be stopped, before another can begin.</Callout>}
      {!isConnected && (
        <Callout tone="warning">The link to {nameOf(computer)} is down. This is the search’s last known state.</Callout>
      )}
      <div className={styles.line}>
        {isConnected && <Spinner />}
        <b role="status">{describeProgress(bisect)}</b>
        <StopButton threadId={threadId} />
      </div>
      <p>{bisect.phase === "copying" ? `Copying ${files}…` : `Running it on ${files}…`}</p>
      <div className={styles.live}>{bisect.output && <Tail key={bisect.runs} text={bisect.output} withoutLinks />}</div>
      {isConnected && <p className={styles.remark}>The search goes on if you close the Time Machine.</p>}
    </>
  );
}
