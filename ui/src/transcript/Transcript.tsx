import { ArrowDown } from "lucide-react";
import { useCallback, useLayoutEffect, useRef } from "react";
import { Virtualizer } from "virtua";
import type { Cut, Thread, Turn } from "../api/generated";
import { computerOf } from "../api/threadIds";
import { showHandOver } from "../fork/HandOverDialog";
import { AGENTS } from "../parts/agents/kinds";
import { Button } from "../parts/components/Button";
import { Needs } from "../parts/computers/Needs";
import { folderName } from "../parts/lib/format";
import { showDialog } from "../parts/overlays/dialogs";
import { Refusal } from "../parts/refusals/Refusal";
import type { Paging } from "../parts/threads/useThread";
import { DiscardChip } from "../rewind/DiscardChip";
import { RewindDialog } from "../rewind/RewindDialog";
import { useTranscriptActions } from "./actions";
import { problemRun } from "./CheckpointNotes";
import { CutMarker } from "./CutMarker";
import styles from "./Transcript.module.css";
import { TurnView } from "./TurnView";
import { useScrolling } from "./useScrolling";

/** In pixels: how far past each edge turns are drawn. */
const OVERSCAN = 600;

interface Props {
  thread: Thread;
  /** Each change of it scrolls to the newest turn. */
  jumps: number;
  paging: Paging;
}

/** The thread's turns, of which only those near the view are drawn. */
export function Transcript({ thread, jumps, paging }: Props) {
  const scrolling = useScrolling(thread, jumps, paging);
  useTranscriptActions(thread);
  const { turns, folder, working } = thread;
  const computer = computerOf(thread.id);
  const agent = AGENTS[thread.agent];

  // The turns are memoised, so their callback must not change as the thread does.
  const latest = useRef(thread);
  useLayoutEffect(() => {
    latest.current = thread;
  });
  const rewind = useCallback((turn: Turn) => {
    showDialog((close) => <RewindDialog thread={latest.current} turn={turn} onClose={close} />);
  }, []);

  const handOver = useCallback((turn: Turn) => showHandOver(latest.current, turn), []);

  const drawCutTurn = (turn: Turn) => (
    <TurnView key={turn.id} turn={turn} computer={computer} folder={folder} script={agent.runsScripts} />
  );
  const markersAfter = (turn?: Turn) =>
    cutsAfter(thread, turn).map((cut, index) => (
      <CutMarker
        key={`${cut.lastTurnId} ${index}`}
        threadId={thread.id}
        cut={cut}
        canAct={!working}
        drawTurn={drawCutTurn}
      />
    ));

  function drawRow(turn: Turn, index: number) {
    const isLatest = index === turns.length - 1;
    return (
      <div key={turn.id} className={styles.row} data-revealed={turn.id === scrolling.revealed}>
        {turn.number === 1 && markersAfter(undefined)}
        <TurnView
          turn={turn}
          computer={computer}
          folder={folder}
          problemRun={problemRun(turns, index)}
          script={agent.runsScripts}
          onRewind={working || isLatest ? undefined : rewind}
          onHandOver={isLatest ? handOver : undefined}
        >
          {isLatest && !working && !thread.folderProblem && turn.after ? (
            <Needs computer={computer} call="restore/apply">
              <DiscardChip thread={thread} checkpoint={turn.after} />
            </Needs>
          ) : undefined}
        </TurnView>
        {markersAfter(turn)}
      </div>
    );
  }

  return (
    <div className={styles.frame}>
      <section
        ref={scrolling.scroller}
        className={styles.scroller}
        aria-label="Conversation"
        // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, which the keyboard must be able to do
        tabIndex={0}
        onClickCapture={({ target }) => target instanceof Element && target.closest("summary") && scrolling.holdStill()}
        onWheel={({ deltaY, currentTarget }) => deltaY < 0 && currentTarget.scrollTop > 0 && scrolling.holdStill()}
      >
        {turns.length > 0 ? (
          // The latest turn stays, so that a half-typed answer to its question does.
          <Virtualizer data={turns} bufferSize={OVERSCAN} keepMounted={[turns.length - 1]} {...scrolling.listProps}>
            {drawRow}
          </Virtualizer>
        ) : (
          <div className={styles.start}>
            {markersAfter(undefined)}
            {!working && (
              <div className={styles.empty}>
                <h2>
                  {agent.name} in {folderName(folder)}
                </h2>
                <p>Respool checkpoints the folder before and after every turn, so you can go back to any reply.</p>
              </div>
            )}
          </div>
        )}
      </section>
      {scrolling.paging.error && (
        <div className={styles.problem}>
          <Refusal error={scrolling.paging.error} onRetry={scrolling.paging.retry} />
        </div>
      )}
      {scrolling.away && turns.length > 0 && (
        <div className={styles.jump}>
          <Button small icon={ArrowDown} onClick={scrolling.jumpToEnd}>
            Latest
          </Button>
        </div>
      )}
    </div>
  );
}

/** Oldest first. A summary itself says which turns it stands for, also in a fork, which has no cut for them. */
function cutsAfter({ cuts }: Thread, turn: Turn | undefined): Omit<Cut, "afterTurnId">[] {
  const here = cuts.filter(({ afterTurnId }) => afterTurnId === (turn?.id ?? null)).reverse();
  if (!turn?.covered) return here;
  const isNext = here.some(({ cause, isNext }) => cause === "summary" && isNext);
  return [{ ...turn.covered, cause: "summary", isNext }, ...here.filter(({ cause }) => cause !== "summary")];
}
