import { useState } from "react";
import { nameOf, useIsConnected } from "../api/computers";
import type { ThreadSummary } from "../api/generated";
import { computerOf } from "../api/threadIds";
import { BisectNotice } from "../bisect/BisectNotice";
import { ChangesPane } from "../changes/ChangesPane";
import { showUncommitted, useChangesPane } from "../changes/store";
import { CheckpointNotice } from "../checkpoints/CheckpointNotice";
import { Composer } from "../composer/Composer";
import { LinkNotice } from "../computers/LinkNotice";
import { FolderNotice } from "../folder/FolderNotice";
import { useFolderWatch } from "../folder/useFolderWatch";
import { AgentPlan } from "../outlook/AgentPlan";
import { dropFile, useViewer } from "../parts/files/store";
import { useUncover } from "../parts/panes/cover";
import { Pane } from "../parts/panes/Pane";
import { Refusal } from "../parts/refusals/Refusal";
import { placeOfThread } from "../parts/threads/place";
import { useSelection } from "../parts/threads/store";
import { useThread } from "../parts/threads/useThread";
import { isWaiting } from "../parts/threads/waiting";
import { RunningProcesses } from "../processes/RunningProcesses";
import { SetupNotice } from "../project/SetupNotice";
import { Queue } from "../queue/Queue";
import { SubThreads } from "../queue/SubThreads";
import { EnvironmentNotice } from "../settings/Environment";
import { ShipNotice } from "../ship/ShipNotice";
import { SlatePanel } from "../slate/SlatePanel";
import { useSlate } from "../slate/useSlate";
import { Drawer } from "../terminal/Drawer";
import { showBisect } from "../time-machine/TimeMachine";
import { Transcript } from "../transcript/Transcript";
import { ViewerPane } from "../viewer/ViewerPane";
import { SampleHint } from "../welcome/SampleHint";
import { ThreadHeader } from "./ThreadHeader";
import styles from "./ThreadView.module.css";

/** In pixels, as in the style sheet. */
const ROOM_FOR_BOTH = 720;

/** The header and the composer need only the summary, so they are there before the turns have been read. */
export function ThreadView({ summary }: { summary: ThreadSummary }) {
  const { thread, error, refresh, paging } = useThread(summary.id);
  useFolderWatch(thread, refresh);
  const computer = computerOf(summary.id);
  const connected = useIsConnected(computer);
  const slate = useSlate(summary.id);
  const changes = useChangesPane();
  const viewing = useViewer(summary.id);
  const { visit } = useSelection();
  const [sent, setSent] = useState(0);

  function uncover() {
    const split = document.querySelector("[data-changes]");
    if (!split || getComputedStyle(split).flexDirection !== "column") return;
    // Where there is room for both, a pane that had the whole width only gives that up.
    if (split.clientWidth >= ROOM_FOR_BOTH) useChangesPane.setState({ wide: false });
    else {
      useChangesPane.setState({ open: false });
      dropFile(summary.id);
    }
  }
  useUncover(uncover);

  function showReply() {
    setSent(sent + 1);
    uncover();
  }

  return (
    <>
      <ThreadHeader thread={summary} slate={slate} />
      <div className={styles.panes}>
        <div className={styles.work}>
          <div
            className={styles.split}
            data-changes={changes.open || viewing !== null}
            data-wide={changes.open && changes.wide && !viewing && !isWaiting(summary)}
            data-waiting={isWaiting(summary)}
          >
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
                  <SetupNotice thread={summary} hasTurns={!thread || thread.turns.length > 0} />
                  <ShipNotice thread={summary} onShowChanges={() => showUncommitted(summary.id)} />
                  {thread && <BisectNotice thread={thread} onShow={() => showBisect(summary)} />}
                  <RunningProcesses thread={summary} />
                  <SubThreads thread={summary} />
                  {thread && <Queue thread={thread} />}
                </div>
                <Composer summary={summary} thread={thread} onSend={showReply} />
              </div>
            </div>
            <ViewerPane thread={summary} />
            {changes.open && !viewing && (
              <ChangesPane
                key={summary.id}
                thread={summary}
                turns={thread?.turns ?? []}
                away={Boolean(thread?.folderAway)}
              />
            )}
          </div>
        </div>
        {slate.open && (
          <Pane name="slate" handle={{ label: "Width of the slate", edge: "left" }} className={styles.slate}>
            <SlatePanel live={slate.live} />
          </Pane>
        )}
      </div>
      <Drawer thread={summary} />
    </>
  );
}
