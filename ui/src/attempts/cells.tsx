// What Compare says of one attempt, a component for each row.

import { useEffect, useState } from "react";
import { call } from "../api/calls";
import type { Attempt, AttemptCheck } from "../api/generated";
import { computerOf } from "../api/threadIds";
import { useAction } from "../api/useAction";
import { AGENTS } from "../parts/agents/kinds";
import { Button } from "../parts/components/Button";
import { once } from "../parts/components/once";
import { Waiting } from "../parts/components/Spinner";
import { Counts, countChanges } from "../parts/diff/Counts";
import { showDiff } from "../parts/diff/DiffDialog";
import { FileOwner } from "../parts/files/owner";
import { count, formatDuration, formatNumber } from "../parts/lib/format";
import { sentence } from "../parts/lib/sentence";
import { Markdown } from "../parts/markdown/Markdown";
import { Tail } from "../parts/output/Tail";
import { Dialog } from "../parts/overlays/Dialog";
import { showDialog } from "../parts/overlays/dialogs";
import { attempt as tellRefusal } from "../parts/refusals/attempt";
import { type AttemptThread, nameOfAttempt } from "../parts/threads/attempts";
import { TrialView } from "../parts/trials/TrialView";
import { usageInFull, usageInShort } from "../usage/words";
import styles from "./Compare.module.css";

/** More would push the answers out of sight. The diff lists them all. */
const MOST_FILES = 5;

export function CostCell({ attempt: { turns, milliseconds, runningSince, usage } }: { attempt: Attempt }) {
  const now = useSeconds(runningSince !== null);
  if (turns === 0) return <p className={styles.quiet}>No turn yet</p>;
  const total = milliseconds + (runningSince === null ? 0 : Math.max(now - runningSince, 0));
  return (
    <>
      <p title="Includes any wait for an approval">
        {total < 1000 && runningSince === null ? "Under 1 s" : formatDuration(total)}
        {turns > 1 && ` in ${count(turns, "turn")}`}
      </p>
      {usage && <p title={usageInFull(usage)}>{usageInShort(usage)}</p>}
    </>
  );
}

/** The time, to within a second while `ticks`. */
function useSeconds(ticks: boolean): number {
  const [now, setNow] = useState(Date.now);
  useEffect(() => {
    const timer = ticks ? setInterval(() => setNow(Date.now()), 1000) : undefined;
    return () => clearInterval(timer);
  }, [ticks]);
  return now;
}

export function CheckCell({ check, thread }: { check: AttemptCheck | null; thread: AttemptThread }) {
  if (!check) return <p className={styles.quiet}>Not checked</p>;
  switch (check.phase) {
    case "waiting":
      return <p className={styles.quiet}>Runs after the one before</p>;
    case "running":
      return <Waiting>Running…</Waiting>;
    case "stopped":
      return <p className={styles.quiet}>Stopped before it ended</p>;
    case "failed":
      return <p className={styles.error}>It could not run. {check.error && sentence(check.error)}</p>;
    case "ended":
      return (
        <div className={styles.check}>
          {check.isStale && <p className={styles.stale}>Its files have changed since this ran.</p>}
          {check.trial && <TrialView trial={check.trial} />}
          {check.trial?.output && (
            <Button small look="link" onClick={() => showOutput(thread, check)}>
              Enlarge the output
            </Button>
          )}
        </div>
      );
  }
}

/** A column is too narrow for most tests' output. */
function showOutput(thread: AttemptThread, { command, trial }: AttemptCheck) {
  const title = `The check of attempt ${nameOfAttempt(thread)}`;
  showDialog((close) => (
    <Dialog title={title} subtitle={command} size="wide" closeLabel="Close" onClose={close}>
      <div className={styles.output}>{trial && <TrialView trial={trial} />}</div>
    </Dialog>
  ));
}

export function FilesCell({ attempt: { span, files, problem }, thread }: { attempt: Attempt; thread: AttemptThread }) {
  if (problem) return <p className={styles.error}>{sentence(problem)}</p>;
  if (!span || files.length === 0) return <p className={styles.quiet}>No file changed</p>;
  const show = (path?: string) =>
    showDiff(`Changes of attempt ${nameOfAttempt(thread)}`, { computer: computerOf(thread.id), ...span }, path);
  const opens = (path?: string) => once({ onClick: () => show(path) });
  const unlisted = files.slice(MOST_FILES);
  return (
    <div className={styles.files}>
      <button type="button" title={`See the changes of attempt ${thread.attempt.number}`} {...opens()}>
        <Counts changes={countChanges(files)} />
      </button>
      {files.slice(0, MOST_FILES).map(({ path, added, removed }) => (
        <button key={path} type="button" title={path} {...opens(path)}>
          <bdi className="one-line">{path.slice(path.lastIndexOf("/") + 1)}</bdi>{" "}
          <Counts changes={{ added, removed }} />
        </button>
      ))}
      {unlisted[0] && (
        <button type="button" {...opens(unlisted[0].path)}>
          <span>and {formatNumber(unlisted.length)} more</span>
        </button>
      )}
    </div>
  );
}

export function DiffButtons({ thread, threads }: { thread: AttemptThread; threads: AttemptThread[] }) {
  const { run } = useAction();
  const [asked, setAsked] = useState<number>();

  async function show(other: AttemptThread) {
    const from = other.attempt.number;
    setAsked(from);
    await tellRefusal("Could not compare their files", async () => {
      const { span } = await call("attempts/diff", { threadId: thread.id, from });
      const title = `From attempt ${nameOfAttempt(other)} to attempt ${nameOfAttempt(thread)}`;
      showDiff(title, { computer: computerOf(thread.id), ...span });
    });
    setAsked(undefined);
  }

  const others = threads.filter((other) => other !== thread);
  return (
    <div className={styles.others}>
      {others.map((other) => {
        const { number } = other.attempt;
        const label = `Diff from attempt ${number} to attempt ${thread.attempt.number}`;
        return (
          <Button
            key={other.id}
            small
            aria-label={label}
            title={label}
            busy={asked === number}
            onClick={() => run(() => show(other))}
          >
            {others.length > 1 ? number : `Attempt ${number}`}
          </Button>
        );
      })}
    </div>
  );
}

export function AnswerCell({ attempt: { thread, reply, error, status }, onOpen }: AnswerProps) {
  return (
    <FileOwner value={{ threadId: thread.id, show: onOpen }}>
      <div className={styles.answer}>
        {error && <p className={status === "failed" ? styles.error : styles.quiet}>{sentence(error)}</p>}
        {reply &&
          (AGENTS[thread.agent].runsScripts ? (
            <Tail text={reply} withoutLinks />
          ) : (
            <Markdown text={reply} streaming={status === "running"} />
          ))}
        {!reply && !error && <p className={styles.quiet}>{status && status !== "running" ? "None" : "None yet"}</p>}
      </div>
    </FileOwner>
  );
}

interface AnswerProps {
  attempt: Attempt;
  onOpen: () => void;
}
