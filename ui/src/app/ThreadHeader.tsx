import { FileDiff, GitMerge, PanelRight, SquareTerminal } from "lucide-react";
import { LOCAL, nameOf } from "../api/computers";
import type { ThreadSummary } from "../api/generated";
import { computerOf } from "../api/threadIds";
import { CompareButton } from "../attempts/CompareButton";
import { showCommit, toggleChanges, useChangesPane } from "../changes/store";
import { useKeyLabel } from "../parts/actions/bindings";
import { Button } from "../parts/components/Button";
import { Needs } from "../parts/computers/Needs";
import { useViewer } from "../parts/files/store";
import { useDrawers } from "../parts/terminals/store";
import { withComputer } from "../parts/threads/place";
import { RunButtons } from "../project/RunButtons";
import { showBringIn } from "../rewind/BringInDialog";
import { bringInLabel } from "../rewind/destination";
import { ShipControls } from "../ship/ShipControls";
import type { useSlate } from "../slate/useSlate";
import { toggleDrawer } from "../terminal/actions";
import { TimeMachineButton } from "../time-machine/TimeMachineButton";
import styles from "./ThreadView.module.css";

export function ThreadHeader({ thread, slate }: { thread: ThreadSummary; slate: ReturnType<typeof useSlate> }) {
  const computer = computerOf(thread.id);
  const folder = withComputer(thread.folder, computer);
  const viewing = useViewer(thread.id);
  const showsChanges = useChangesPane().open && !viewing;
  const showsDrawer = useDrawers((drawers) => Boolean(drawers[thread.id]?.open));
  const key = useKeyLabel("terminal.toggle");
  const bringIn = bringInLabel(thread);
  return (
    <header className={styles.header} data-worktree={Boolean(thread.worktree)}>
      <div>
        <h1 className="one-line" dir="auto">
          {thread.title}
        </h1>
        <p className="one-line" title={folder}>
          {computer !== LOCAL && <b>{nameOf(computer)}: </b>}
          {thread.folder}
        </p>
      </div>
      <ShipControls thread={thread} onCommit={() => showCommit(thread.id)} />
      <RunButtons thread={thread} />
      <CompareButton thread={thread} />
      {thread.worktree && (
        <Needs computer={computer} call="worktree/bringIn">
          <Button look="quiet" small icon={GitMerge} title={bringIn} onClick={() => showBringIn(thread)}>
            <span className="one-line">{bringIn}</span>
          </Button>
        </Needs>
      )}
      <Needs computer={computer} call="history/read">
        <TimeMachineButton thread={thread} />
      </Needs>
      <Needs computer={computer} call="changes/read">
        <Button look="quiet" small icon={FileDiff} title="Changes" aria-pressed={showsChanges} onClick={toggleChanges}>
          Changes
        </Button>
      </Needs>
      <Needs computer={computer} call="terminal/open">
        <Button
          look="quiet"
          small
          icon={SquareTerminal}
          title={key ? `Terminal (${key})` : "Terminal"}
          aria-pressed={showsDrawer}
          onClick={() => toggleDrawer(thread)}
        >
          Terminal
        </Button>
      </Needs>
      {slate.exists && (
        <Button look="quiet" small icon={PanelRight} title="Slate" aria-pressed={slate.open} onClick={slate.toggle}>
          Slate
        </Button>
      )}
    </header>
  );
}
