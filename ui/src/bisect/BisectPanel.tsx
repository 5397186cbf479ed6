import { X } from "lucide-react";
import { useEffect, useRef, useState } from "react";
import type { HistoryTurn, ThreadSummary } from "../api/generated";
import { Button, IconButton } from "../parts/components/Button";
import { Waiting } from "../parts/components/Spinner";
import { focusAtEnd } from "../parts/lib/focus";
import { Refusal } from "../parts/refusals/Refusal";
import { CommandFields } from "../parts/trials/CommandFields";
import { fillTrialCommand, useTrialCommand } from "../parts/trials/useTrialCommand";
import styles from "./bisect.module.css";
import { Outcome } from "./Outcome";
import { Progress } from "./Progress";
import { isUnderWay } from "./states";
import { dismissBisect, type Known, startBisect } from "./store";
import { type IsCut, QUESTION, STARTING } from "./words";

/** The user has turned to the panel. A new one each time. */
export interface Request {
  /** With another command in mind, so that an earlier outcome does not answer it. */
  anew?: boolean;
}

interface Props {
  thread: ThreadSummary;
  /** Absent until the history has been read. */
  turns?: HistoryTurn[];
  known: Known;
  request?: Request;
  onHide: () => void;
  /** Closes the dialog around it, and then runs `next`. */
  onLeave: (next: () => void) => void;
}

/** Beside the Time Machine's rows: the command to try, the search as it goes, and what it found. */
export function BisectPanel({ thread, turns, known, request, onHide, onLeave }: Props) {
  const { bisect, starting, refusal } = known;
  const { params } = useTrialCommand(thread);
  const [isAsking, setIsAsking] = useState(Boolean(request?.anew));
  const runs = isUnderWay(bisect);
  const view = starting ? "starting" : runs ? "progress" : !bisect || isAsking || refusal ? "form" : "outcome";
  const panel = usePanelFocus(view, request);
  const isCut: IsCut = (turnId) => Boolean(turns?.some(({ id, cut }) => cut && id === turnId));

  function start() {
    if (!params) return;
    setIsAsking(false);
    startBisect(params);
  }

  function askAgain() {
    if (bisect) fillTrialCommand(thread, { command: bisect.command });
    setIsAsking(true);
  }

  function dismiss() {
    dismissBisect(thread.id);
    onHide();
  }

  return (
    <section ref={panel} className={styles.panel} aria-label={QUESTION} tabIndex={-1}>
      <div className={styles.line}>
        <h3>{QUESTION}</h3>
        <code className="one-line" title={bisect?.command}>
          {(view === "progress" || view === "outcome") && bisect?.command}
        </code>
        {view === "outcome" && (
          <Button small look="quiet" onClick={askAgain}>
            Search again
          </Button>
        )}
        {!runs && !starting && <IconButton icon={X} label="Dismiss the search" onClick={dismiss} />}
      </div>
      {view === "form" && (
        <>
          <p>
            Give a command that fails now. Respool tries it on the files of earlier steps, halving the range each time,
            until it has the first one that fails. The thread can go on working meanwhile.
          </p>
          <CommandFields thread={thread} label="Command that fails" onRun={start} />
          <div className={styles.line}>
            <Button look="primary" disabled={!params} onClick={start}>
              Find the step
            </Button>
            <p className={styles.remark}>Exit code 0 passes, 125 skips a step, and any other fails.</p>
          </div>
          {refusal && <Refusal error={refusal} />}
        </>
      )}
      {view === "starting" && <Waiting>{STARTING}</Waiting>}
      {view === "progress" && bisect && (
        <Progress threadId={thread.id} bisect={bisect} isCut={isCut} isInTheWay={isAsking} />
      )}
      {view === "outcome" && bisect && (
        <Outcome thread={thread} bisect={bisect} turns={turns} isCut={isCut} onLeave={onLeave} />
      )}
    </section>
  );
}

/** It takes the focus when the user turns to it, and keeps it when the control that had it goes. */
function usePanelFocus(view: string, request: Request | undefined) {
  const panel = useRef<HTMLElement>(null);
  const before = useRef<{ view: string; request?: Request }>({ view });
  useEffect(() => {
    const { activeElement } = document;
    const dropped = activeElement === document.body || activeElement === panel.current?.closest("[role=dialog]");
    const wasHere = dropped || activeElement === panel.current;
    if ((request && request !== before.current.request) || (view !== before.current.view && wasHere)) {
      const field = panel.current?.querySelector("textarea");
      if (field) focusAtEnd(field);
      else panel.current?.focus();
    }
    before.current = { view, request };
  }, [view, request]);
  return panel;
}
