import { FileDiff, GitMerge, PanelRight } from "lucide-react";
import { useRef, useState } from "react";
import { LOCAL, nameOf, useIsConnected } from "../api/computers";
import type { ThreadSummary } from "../api/generated";
import { computerOf } from "../api/threadIds";
import { ChangesPane } from "../changes/ChangesPane";
import { toggleChanges, useChangesPane } from "../changes/store";
import { CheckpointNotice } from "../checkpoints/CheckpointNotice";
import { Composer } from "../composer/Composer";
import { LinkNotice } from "../computers/LinkNotice";
import { FolderNotice } from "../folder/FolderNotice";
import { useFolderWatch } from "../folder/useFolderWatch";
import { AgentPlan } from "../outlook/AgentPlan";
import { Button } from "../parts/components/Button";
import { Needs } from "../parts/computers/Needs";
import { Pane } from "../parts/panes/Pane";
import { Refusal } from "../parts/refusals/Refusal";
import { placeOfThread, withComputer } from "../parts/threads/place";
import { useSelection } from "../parts/threads/store";
import { useThread } from "../parts/threads/useThread";
import { isWaiting } from "../parts/threads/waiting";
import { Queue } from "../queue/Queue";
import { SubThreads } from "../queue/SubThreads";
import { BRING_IN, showBringIn } from "../rewind/BringInDialog";
import { EnvironmentNotice } from "../settings/Environment";
import { SlatePanel } from "../slate/SlatePanel";
import { useSlate } from "../slate/useSlate";
import { TimeMachineButton } from "../time-machine/TimeMachineButton";
import { Transcript } from "../transcript/Transcript";
import { SampleHint } from "../welcome/SampleHint";
import styles from "./ThreadView.module.css";

/** The header and the composer need only the summary, so they are there before the turns have been read. */
export function ThreadView({ summary }: { summary: ThreadSummary }) {
  const { thread, error, refresh, paging } = useThread(summary.id);
  useFolderWatch(thread, refresh);
  const computer = computerOf(summary.id);
  const connected = useIsConnected(computer);
  const folder = withComputer(summary.folder, computer);
  const slate = useSlate(summary.id);
  const changes = useChangesPane();
  const { visit } = useSelection();
  const [sent, setSent] = useState(0);
  const split = useRef<HTMLDivElement>(null);

  function showReply() {
    setSent(sent + 1);
    // In a narrow window the pane covers the turns.
    if (split.current && getComputedStyle(split.current).flexDirection === "column") toggleChanges();
  }

  return (
    <>
      <header className={styles.header}>
        <div>
          <h1 className="one-line" dir="auto">
            {summary.title}
          </h1>
          <p className="one-line" title={folder}>
            {computer !== LOCAL && <b>{nameOf(computer)}: </b>}
            {summary.folder}
          </p>
        </div>
        {summary.worktree && (
          <Needs computer={computer} call="worktree/bringIn">
            <Button look="quiet" small icon={GitMerge} title={BRING_IN} onClick={() => showBringIn(summary)}>
              {BRING_IN}
            </Button>
          </Needs>
        )}
        <Needs computer={computer} call="history/read">
          <TimeMachineButton thread={summary} />
        </Needs>
        <Needs computer={computer} call="changes/read">
          <Button
            look="quiet"
            small
            icon={FileDiff}
            title="Changes"
            aria-pressed={changes.open}
            onClick={toggleChanges}
          >
            Changes
          </Button>
        </Needs>
        {slate.exists && (
          <Button look="quiet" small icon={PanelRight} title="Slate" aria-pressed={slate.open} onClick={slate.toggle}>
            Slate
          </Button>
        )}
      </header>
      <div className={styles.panes}>
        <div className={styles.work}>
          <div ref={split} className={styles.split} data-changes={changes.open} data-waiting={isWaiting(summary)}>
            <div className={styles.conversation}>
              {thread && <Transcript thread={thread} jumps={visit + sent} paging={paging} />}
              {!thread && !connected && (
                <p className={styles.unread}>
                  The conversation shows once {nameOf(computer)} is connected. Your draft is kept here.
                </p>
              )}
              <div className={styles.dock}>
                <div className={styles.extras}>
                  <LinkNotice computer={computer} />
                  {error && <Refusal error={error} onRetry={refresh} />}
                  {thread?.folderProblem ? (
                    <FolderNotice thread={thread} refresh={refresh} />
                  ) : (
                    <CheckpointNotice place={placeOfThread(summary)} latestTurn={thread?.turns.at(-1)} />
                  )}
                  <EnvironmentNotice computer={computer} />
                  {thread && <SampleHint thread={thread} />}
                  {thread && <AgentPlan todos={thread.outlook.todos} />}
                  <SubThreads thread={summary} />
                  {thread && <Queue thread={thread} />}
                </div>
                <Composer summary={summary} thread={thread} onSend={showReply} />
              </div>
            </div>
            {changes.open && <ChangesPane thread={summary} away={Boolean(thread?.folderAway)} />}
          </div>
        </div>
        {slate.open && (
          <Pane name="slate" handle={{ label: "Width of the slate", edge: "left" }} className={styles.slate}>
            <SlatePanel live={slate.live} />
          </Pane>
        )}
      </div>
    </>
  );
}
