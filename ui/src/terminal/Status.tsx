import { useStore } from "zustand";
import type { ComputerId } from "../api/backend";
import { nameOf, useIsConnected } from "../api/computers";
import { isLinkError, isLinkLost } from "../api/errors";
import type { ApiError, TerminalExit } from "../api/generated";
import { Button } from "../parts/components/Button";
import { sentence } from "../parts/lib/sentence";
import styles from "./Drawer.module.css";
import type { Session } from "./Session";
import { describeExit } from "./words";

interface Props {
  computer: ComputerId;
  exit: TerminalExit | null;
  session: Session;
}

/** Says so if the terminal has ended, or is not in step with its host. */
export function Status({ computer, exit, session }: Props) {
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
      {exit && !warning && <span className={styles.wayOut}>Esc returns to the composer</span>}
      {readError && (
        <Button small look="link" onClick={() => session.feed.catchUp()}>
          Try again
        </Button>
      )}
    </div>
  );
}

function describeLoss(error: ApiError): string {
  if (!isLinkError(error)) return sentence(`Some of what you typed was not taken: ${error.message}`);
  const fate = isLinkLost(error) ? "may not have reached" : "did not reach";
  return `Some of what you typed ${fate} the terminal, and is not sent again. Check the line before you press Enter.`;
}
