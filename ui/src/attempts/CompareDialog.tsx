import { CircleStop, FlaskConical, Hand } from "lucide-react";
import { type ReactNode, useEffect, useState } from "react";
import type { ComputerId } from "../api/backend";
import { call } from "../api/calls";
import { hasCall, nameOf, useComputer } from "../api/computers";
import { unlessLinkError } from "../api/errors";
import type { Attempt, ThreadId, ThreadSummary } from "../api/generated";
import { computerOf } from "../api/threadIds";
import { useAction } from "../api/useAction";
import { LinkNotice } from "../computers/LinkNotice";
import { Button } from "../parts/components/Button";
import { Callout } from "../parts/components/Callout";
import { count } from "../parts/lib/format";
import { Dialog } from "../parts/overlays/Dialog";
import { type DialogProps, showDialog } from "../parts/overlays/dialogs";
import { Refusal } from "../parts/refusals/Refusal";
import { type AttemptThread, attemptsIn, groupOf } from "../parts/threads/attempts";
import { selectThread, useThreads } from "../parts/threads/store";
import { needsUser } from "../parts/threads/waiting";
import { showCheck } from "./CheckDialog";
import { ColumnHead } from "./ColumnHead";
import styles from "./Compare.module.css";
import { AnswerCell, CheckCell, CostCell, DiffButtons, FilesCell } from "./cells";
import { keepAttempt } from "./keep";
import { SharedSetup } from "./SharedSetup";
import { useComparison } from "./useComparison";

/** `member` is any of the attempts. */
export function showCompare(member: ThreadSummary) {
  showDialog((close) => <CompareDialog group={groupOf(member)} computer={computerOf(member.id)} onClose={close} />);
}

function CompareDialog({ group, computer, onClose }: DialogProps & { group?: string; computer: ComputerId }) {
  // The columns and their states come from the list of threads, so an approval shows however long a comparison takes.
  const listed = useThreads((state) => state.threads);
  const threads = attemptsIn(group, listed);
  const canCompare = hasCall(useComputer(computer), "attempts/compare");
  const reading = useComparison(canCompare ? threads : []);
  const { run, error } = useAction();
  const keeping = useAction();
  const [kept, setKept] = useState<ThreadId>();
  const [first] = threads;
  const isGone = !first;
  useEffect(() => {
    if (isGone) onClose();
  }, [isGone, onClose]);
  if (!first) return null;

  const comparison = reading.latest;
  const attemptOf = ({ id }: ThreadSummary) => comparison?.attempts.find(({ thread }) => thread.id === id);
  const checks = threads.flatMap((thread) => attemptOf(thread)?.check ?? []);
  const isChecking = checks.some(({ phase }) => phase === "waiting" || phase === "running");
  const waitingElsewhere = listed?.filter((thread) => needsUser(thread) && groupOf(thread) !== group) ?? [];
  const unread = unlessLinkError(reading.error);

  function open(thread: ThreadSummary | undefined) {
    onClose();
    selectThread(thread?.id);
  }

  const keep = (thread: AttemptThread) =>
    keeping.run(() => {
      setKept(thread.id);
      return keepAttempt(thread, comparison?.attempts ?? [], () => open(thread));
    });

  const row = (label: string, cell: (attempt: Attempt, thread: AttemptThread) => ReactNode) => (
    <tr>
      <th scope="row">{label}</th>
      {threads.map((thread) => {
        const attempt = attemptOf(thread);
        return <td key={thread.id}>{attempt && cell(attempt, thread)}</td>;
      })}
    </tr>
  );

  const aside = (
    <div className={styles.aside}>
      {isChecking ? (
        <Button icon={CircleStop} onClick={() => run(() => call("attempts/stopCheck", { threadId: first.id }))}>
          Stop the check
        </Button>
      ) : (
        <Button icon={FlaskConical} disabled={!canCompare} onClick={() => showCheck(first)}>
          Run a check…
        </Button>
      )}
      {checks[0] && (
        <code className="one-line" title={checks[0].command}>
          {checks[0].command}
        </code>
      )}
      {waitingElsewhere.length > 0 && (
        <span className={styles.waits}>
          <Button icon={Hand} onClick={() => open(waitingElsewhere.at(-1))}>
            {count(waitingElsewhere.length, "other thread")} waiting for you
          </Button>
        </span>
      )}
    </div>
  );

  return (
    <Dialog
      title="Compare"
      subtitle={comparison?.prompt || first.attempt.title}
      size="full"
      closeLabel="Close"
      aside={aside}
      onClose={onClose}
    >
      <LinkNotice computer={computer} />
      {!canCompare && (
        <Callout tone="warning">The host on {nameOf(computer)} is too old to compare attempts. Update it.</Callout>
      )}
      {unread && <Refusal error={unread} onRetry={reading.reload} />}
      {error && <Refusal error={error} />}
      <SharedSetup threads={threads} />
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, which the keyboard must be able to do */}
      <section className={styles.sheet} aria-label="The attempts" tabIndex={0} data-initial-focus>
        <table aria-busy={!comparison && reading.loading}>
          <thead>
            <tr>
              <td />
              {threads.map((thread) => (
                <th key={thread.id} scope="col">
                  <ColumnHead
                    thread={thread}
                    attempt={attemptOf(thread)}
                    onOpen={() => open(thread)}
                    keeping={keeping.busy && kept === thread.id}
                    onKeep={() => keep(thread)}
                  />
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {row("Took", (attempt) => (
              <CostCell attempt={attempt} />
            ))}
            {checks.length > 0 && row("Check", ({ check }, thread) => <CheckCell check={check} thread={thread} />)}
            {row("Files", (attempt, thread) => (
              <FilesCell attempt={attempt} thread={thread} />
            ))}
            {threads.length > 1 && row("Diff from", (_, thread) => <DiffButtons thread={thread} threads={threads} />)}
            {row("Answer", (attempt, thread) => (
              <AnswerCell attempt={attempt} onOpen={() => open(thread)} />
            ))}
          </tbody>
        </table>
      </section>
    </Dialog>
  );
}
