import { ArrowDown, Hand } from "lucide-react";
import { useCallback, useLayoutEffect, useRef } from "react";
import { Virtualizer } from "virtua";
import type { Thread, Turn } from "../api/generated";
import { computerOf } from "../api/threadIds";
import { showFork } from "../fork/ForkDialog";
import { showHandOver } from "../fork/HandOverDialog";
import { showTry } from "../fork/TryDialog";
import { AGENTS } from "../parts/agents/kinds";
import { Button } from "../parts/components/Button";
import { Needs } from "../parts/computers/Needs";
import { folderName } from "../parts/lib/format";
import { showDialog } from "../parts/overlays/dialogs";
import { Refusal } from "../parts/refusals/Refusal";
import type { Paging } from "../parts/threads/useThread";
import { editPrompt, retryTurn } from "../rewind/again";
import { DiscardChip } from "../rewind/DiscardChip";
import { RewindDialog } from "../rewind/RewindDialog";
import { useTranscriptActions } from "./actions";
import { problemRun } from "./CheckpointNotes";
import { CutMarker, type ShownCut } from "./CutMarker";
import { FindBar } from "./find/FindBar";
import { useFind } from "./find/useFind";
import { useHighlights } from "./find/useHighlights";
import { isWaiting } from "./steps/rows";
import styles from "./Transcript.module.css";
import { type TurnAction, TurnView } from "./TurnView";
import { useRevealedCall } from "./useRevealedCall";
import { useScrolling } from "./useScrolling";

/** In pixels: how far past each edge turns are drawn. */
const OVERSCAN = 600;
/** In characters, as the Time Machine has it. */
const PREVIEW_LENGTH = 200;
/** What shows more of itself, which is then read from its top. */
const UNFOLDERS = "summary, [aria-expanded=false]";
const FIND_WORDS = { field: "Find in the conversation", up: "Older match", down: "Newer match" };

const TURN_ACTIONS: Record<TurnAction, (thread: Thread, turn: Turn) => void> = {
  rewind: (thread, turn) => showDialog((close) => <RewindDialog thread={thread} turn={turn} onClose={close} />),
  edit: editPrompt,
  retry: retryTurn,
  fork: (thread, turn) => showFork(thread, { ...turn, preview: turn.prompt.slice(0, PREVIEW_LENGTH) }),
  trySeveral: (thread, turn) => showTry(thread, { ...turn, preview: turn.prompt.slice(0, PREVIEW_LENGTH) }),
  handOver: showHandOver,
};

interface Props {
  thread: Thread;
  /** Each change of it scrolls to the newest turn. */
  jumps: number;
  paging: Paging;
}

/** The thread's turns, of which only those near the view are drawn. */
export function Transcript({ thread, jumps, paging }: Props) {
  const scrolling = useScrolling(thread, jumps, paging);
  const find = useFind(thread, paging);
  useHighlights(scrolling.scroller, find.pattern, find.found, scrolling.holdStill);
  const call = useRevealedCall(scrolling.scroller, scrolling.revealed, find.found, scrolling.holdStill);
  useTranscriptActions(thread);
  const { folder, working } = thread;
  const { turns } = find;
  const computer = computerOf(thread.id);
  const agent = AGENTS[thread.agent];

  // The turns are memoised, so their callback must not change as the thread does.
  const latest = useRef(thread);
  useLayoutEffect(() => {
    latest.current = thread;
  });
  const act = useCallback((action: TurnAction, turn: Turn) => TURN_ACTIONS[action](latest.current, turn), []);

  const found = call ?? find.found;
  const foundIndex = found ? turns.findIndex(({ id }) => id === found.turnId) : -1;
  // The latest turn stays for its requests, and the one with the match so that it can be scrolled to.
  const keepMounted = [...new Set([foundIndex, turns.length - 1])].filter((index) => index >= 0);
  const isAsking = turns.at(-1)?.items.some(isWaiting);
  const problem = find.error ? find : scrolling.paging;

  const drawCutTurn = (turn: Turn) => (
    <TurnView key={turn.id} threadId={thread.id} turn={turn} folder={folder} script={agent.runsScripts} />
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
      <div key={turn.id} className={styles.row} data-revealed={turn.id === scrolling.revealed?.turnId}>
        {turn.number === 1 && markersAfter(undefined)}
        <TurnView
          threadId={thread.id}
          turn={turn}
          folder={folder}
          problemRun={problemRun(turns, index)}
          script={agent.runsScripts}
          isLatest={isLatest}
          onAct={working ? undefined : act}
          found={index === foundIndex ? found : undefined}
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
      {find.asked > 0 && <FindBar find={find} words={FIND_WORDS} forward="up" />}
      <div className={styles.view}>
        <section
          ref={scrolling.scroller}
          className={styles.scroller}
          aria-label="Conversation"
          // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, which the keyboard must be able to do
          tabIndex={0}
          onClickCapture={({ target }) =>
            target instanceof Element && target.closest(UNFOLDERS) && scrolling.holdStill()
          }
          onWheel={({ deltaY, currentTarget }) => deltaY < 0 && currentTarget.scrollTop > 0 && scrolling.holdStill()}
        >
          {turns.length > 0 ? (
            <Virtualizer data={turns} bufferSize={OVERSCAN} keepMounted={keepMounted} {...scrolling.listProps}>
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
        {problem.error && (
          <div className={styles.problem}>
            <Refusal
              error={problem.error}
              onRetry={problem.retry}
              remark={find.error && "Long output was not searched."}
            />
          </div>
        )}
        {scrolling.away && turns.length > 0 && (
          <div className={styles.jump}>
            <Button
              small
              look={isAsking ? "primary" : "plain"}
              icon={isAsking ? Hand : ArrowDown}
              onClick={scrolling.jumpToEnd}
            >
              {isAsking ? "Waiting for you" : "Latest"}
            </Button>
          </div>
        )}
      </div>
    </div>
  );
}

/** Oldest first. A summary itself says which turns it stands for, also in a fork, which has no cut for them. */
function cutsAfter({ cuts }: Thread, turn: Turn | undefined): ShownCut[] {
  const here = cuts
    .filter(({ afterTurnId }) => afterTurnId === (turn?.id ?? null))
    .map((cut) => ({ ...cut, isNewest: cut === cuts[0] }))
    .reverse();
  if (!turn?.covered) return here;
  const isNewest = here.some(({ cause, isNewest }) => cause === "summary" && isNewest);
  return [{ ...turn.covered, cause: "summary", isNewest }, ...here.filter(({ cause }) => cause !== "summary")];
}
