import { KeyRound } from "lucide-react";
import { useEffect, useEffectEvent, useState } from "react";
import { type ComputerId, connectComputer, installHost, updateHost } from "../api/backend";
import { LOCAL, nameOf } from "../api/computers";
import type { Computer, Problem } from "../api/generated-link";
import { computerOf } from "../api/threadIds";
import { useAction } from "../api/useAction";
import { CopyButton } from "../parts/CopyButton";
import { Button } from "../parts/components/Button";
import { Callout } from "../parts/components/Callout";
import { Waiting } from "../parts/components/Spinner";
import { WithCode } from "../parts/components/WithCode";
import { formatBytes } from "../parts/lib/format";
import { sentence } from "../parts/lib/sentence";
import { useThreads } from "../parts/threads/store";
import styles from "./computers.module.css";

export const COPY_HOST = "Copy respool-host there";

interface Props {
  computer: Computer;
  /** Opens what ssh asks. Absent where that is in view already. */
  onAnswer?: () => void;
  /** Leaves out Connect, Try now and Copy, for a dialog whose own button does that. */
  noButton?: boolean;
  /** Offered with the notice of a host of another version. */
  onDismiss?: () => void;
}

/** What is wrong with the link to a computer, with the way out. Nothing while all is well. */
export function LinkState({ computer, onAnswer, noButton, onDismiss }: Props) {
  const { id, link, question } = computer;
  const { run, busy, error, clearError } = useAction();
  // A refusal tells of the link and of the threads at work, and may be untrue once either changes.
  const atWork = useThreads(({ threads = [] }) =>
    threads.flatMap((thread) => (thread.working && computerOf(thread.id) === id ? thread.id : [])).join(),
  );
  const forgetRefusal = useEffectEvent((_changed: string) => clearError());
  useEffect(() => forgetRefusal(`${link.state} ${atWork}`), [link.state, atWork]);
  const button = (label: string, action: (id: ComputerId) => Promise<void>) => (
    <Button small busy={busy} onClick={() => run(() => action(id))}>
      {label}
    </Button>
  );
  const refusal = error && <p role="alert">{sentence(`At the last try: ${error.message}`)}</p>;

  if (question) {
    if (!onAnswer) return null;
    const isNotice = question.kind === "notice";
    return (
      <Callout
        tone="warning"
        actions={
          !isNotice && (
            <Button small icon={KeyRound} onClick={onAnswer}>
              Answer
            </Button>
          )
        }
      >
        <p role="status">{isNotice ? question.text : `ssh has a question before it connects to ${nameOf(id)}.`}</p>
      </Callout>
    );
  }
  switch (link.state) {
    case "connected": {
      if (!link.notice) return null;
      const actions = (
        <>
          {link.age === "older" &&
            button(id === LOCAL ? "Restart the host" : "Update and restart the host", updateHost)}
          {onDismiss && (
            <Button small look="quiet" onClick={onDismiss}>
              Dismiss
            </Button>
          )}
        </>
      );
      return (
        <Callout tone="info" actions={actions}>
          <p>
            <WithCode text={link.notice} />
          </p>
          {refusal}
        </Callout>
      );
    }
    case "missing":
      return (
        <Callout tone="info" stacked actions={!noButton && button(COPY_HOST, installHost)}>
          <p role="status">
            <WithCode text={link.message} />
          </p>
          {refusal}
        </Callout>
      );
    case "copying":
      return (
        <label className={styles.progress}>
          Copying respool-host to {nameOf(id)}
          <progress value={link.sent} max={link.total} />
          <span>
            {formatBytes(link.sent)} of {formatBytes(link.total)}
          </span>
        </label>
      );
    case "connecting":
    case "down": {
      if (!link.problem) return <Waiting>{`Connecting to ${nameOf(id)}…`}</Waiting>;
      const isTrying = link.state === "connecting";
      const actions = !noButton && (
        <>
          {isTrying ? (
            <Button small busy>
              Trying…
            </Button>
          ) : (
            button(link.retryAt === null ? "Connect" : "Try now", connectComputer)
          )}
          {link.state === "down" && link.retryAt !== null && <Countdown key={link.retryAt} until={link.retryAt} />}
        </>
      );
      return (
        <Callout tone="warning" stacked actions={actions}>
          <ProblemView problem={link.problem} />
          {refusal}
        </Callout>
      );
    }
  }
}

function ProblemView({ problem: { message, details, command } }: { problem: Problem }) {
  return (
    <>
      <p role="status">
        <WithCode text={message} />
      </p>
      {command && (
        <div className={styles.command}>
          <pre>{command}</pre>
          <CopyButton label="Copy the command" text={command} />
        </div>
      )}
      {details && <pre className={styles.details}>{details}</pre>}
    </>
  );
}

function Countdown({ until }: { until: number }) {
  const [now, setNow] = useState(Date.now);
  useEffect(() => {
    const timer = setInterval(() => setNow(Date.now()), 1000);
    return () => clearInterval(timer);
  }, []);
  return <span className={styles.countdown}>Next try in {Math.max(1, Math.ceil((until - now) / 1000))} s</span>;
}
