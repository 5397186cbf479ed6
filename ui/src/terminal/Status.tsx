import { useStore } from "zustand";
import { nameOf, useIsConnected } from "../api/computers";
import { isLinkError, isLinkLost } from "../api/errors";
import type { ApiError, Terminal, ThreadId } from "../api/generated";
import { computerOf } from "../api/threadIds";
import { QUESTION } from "../bisect/words";
import { Button } from "../parts/components/Button";
import { Needs } from "../parts/computers/Needs";
import { sentence } from "../parts/lib/sentence";
import { useSummary } from "../parts/threads/store";
import { showBisect } from "../time-machine/TimeMachine";
import styles from "./Drawer.module.css";
import type { Session } from "./Session";
import { describeExit } from "./words";

/** How a shell reports Ctrl+C. */
const INTERRUPTED = 130;

interface Props {
  threadId: ThreadId;
  terminal: Terminal;
  session: Session;
}

/** Says so if the terminal has ended, or is not in step with its host. */
export function Status({ threadId, terminal, session }: Props) {
  const { exit } = terminal;
  const computer = computerOf(threadId);
  const thread = useSummary(threadId);
  const failed = failedCommandOf(terminal);
  const isConnected = useIsConnected(computer);
  const { isSlow, typingError, readError } = useStore(session.state);

  function problem(): string | undefined {
    if (readError) return sentence(`Could not read the output: ${readError.message}`);
    if (exit) return undefined;
    if (!isConnected) return `The link to ${nameOf(computer)} is down. What you type does not reach this terminal.`;
    if (typingError) return describeLoss(typingError);
    return isSlow ? "What you typed has not reached the terminal yet." : undefined;
  }

  const warning = problem();
  return (
    <div className={styles.status} role="status" data-warns={Boolean(warning)}>
      {warning ?? (exit && `${describeExit(exit)}.`)}
      {thread && failed && !warning && (
        <Needs computer={computer} call="history/bisect">
          <Button small look="link" onClick={() => showBisect(thread, failed)}>
            {QUESTION}
          </Button>
        </Needs>
      )}
      {exit && !warning && <span className={styles.wayOut}>Esc returns to the composer</span>}
      {readError && (
        <Button small look="link" onClick={() => session.feed.catchUp()}>
          Try again
        </Button>
      )}
    </div>
  );
}

/** Not one that was stopped, nor a worktree's setup, which runs before any step. */
function failedCommandOf({ kind, command, exit }: Terminal): string | null {
  return kind !== "setup" && exit?.code && exit.code !== INTERRUPTED ? command : null;
}

function describeLoss(error: ApiError): string {
  if (!isLinkError(error)) return sentence(`Some of what you typed was not taken: ${error.message}`);
  const fate = isLinkLost(error) ? "may not have reached" : "did not reach";
  return `Some of what you typed ${fate} the terminal, and is not sent again. Check the line before you press Enter.`;
}
