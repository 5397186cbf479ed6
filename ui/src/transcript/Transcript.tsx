import { ArrowDown } from "lucide-react";
import { useCallback, useLayoutEffect, useRef } from "react";
import { AGENTS } from "../agents/looks";
import type { Thread, Turn } from "../api/generated";
import { useAction } from "../api/useAction";
import { Button } from "../components/Button";
import { folderName } from "../lib/format";
import { showDialog } from "../overlays/dialogs";
import { Refusal } from "../refusals/Refusal";
import { RewindDialog } from "../rewind/RewindDialog";
import { problemRuns } from "./CheckpointNotes";
import styles from "./Transcript.module.css";
import { TurnView } from "./TurnView";
import { useFollow } from "./useFollow";

interface Props {
  thread: Thread;
  /** Each change of it scrolls to the newest turn. */
  jumps: number;
  onLoadOlder: () => Promise<void>;
}

export function Transcript({ thread, jumps, onLoadOlder }: Props) {
  const { scroller, content, away, jumpToEnd, holdStill } = useFollow();
  const paging = useAction();
  const { turns } = thread;
  const runs = problemRuns(turns);
  const agent = AGENTS[thread.agent];

  useLayoutEffect(jumpToEnd, [jumps]);

  // The turns are memoised, so their callback must not change as the thread does.
  const latest = useRef(thread);
  useLayoutEffect(() => {
    latest.current = thread;
  });
  const rewind = useCallback((turn: Turn) => {
    showDialog((close) => <RewindDialog thread={latest.current} turn={turn} onClose={close} />);
  }, []);

  // Older turns come in above, and must not push the one being read out of view.
  async function loadOlder() {
    const first = content.current?.querySelector("article");
    const top = () => first?.getBoundingClientRect().top ?? 0;
    const before = top();
    await onLoadOlder();
    requestAnimationFrame(() => scroller.current?.scrollBy(0, top() - before));
  }

  return (
    <div className={styles.frame}>
      <div
        ref={scroller}
        className={styles.scroller}
        onClickCapture={({ target }) => target instanceof Element && target.closest("summary") && holdStill()}
      >
        <div ref={content} className={styles.turns}>
          {thread.hasOlderTurns && (
            <Button look="quiet" busy={paging.busy} onClick={() => paging.run(loadOlder)}>
              Show earlier turns
            </Button>
          )}
          {paging.error && <Refusal error={paging.error} />}
          {turns.map((turn, index) => (
            <TurnView
              key={turn.id}
              turn={turn}
              problemRun={runs[index] ?? 0}
              latest={index === turns.length - 1}
              script={agent.runsScripts}
              onRewind={thread.working ? undefined : rewind}
            />
          ))}
          {turns.length === 0 && !thread.working && (
            <div className={styles.empty}>
              <h2>
                {agent.name} in {folderName(thread.folder)}
              </h2>
              <p>Respool checkpoints the folder before and after every turn, so you can go back to any reply.</p>
            </div>
          )}
        </div>
      </div>
      {away && (
        <div className={styles.jump}>
          <Button small icon={ArrowDown} onClick={jumpToEnd}>
            Latest
          </Button>
        </div>
      )}
    </div>
  );
}
