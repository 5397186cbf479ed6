import { useState } from "react";
import type { ThreadId } from "../api/generated";
import { useAction } from "../api/useAction";
import { Callout } from "../parts/components/Callout";
import { count } from "../parts/lib/format";
import { Dialog } from "../parts/overlays/Dialog";
import type { DialogProps } from "../parts/overlays/dialogs";
import { Refusal } from "../parts/refusals/Refusal";
import { useSummary } from "../parts/threads/store";
import styles from "./blocks.module.css";

interface Props extends DialogProps {
  threadId: ThreadId;
  label: string;
  command: string;
  /** Gives the button's command back if that is no longer the approved one. */
  onApprove: (command: string) => Promise<string | undefined>;
}

export function ApproveDialog({ threadId, label, command, onApprove, onClose }: Props) {
  const [outdated, setOutdated] = useState(false);
  const { run, busy, error } = useAction();
  const folder = useSummary(threadId)?.folder;
  const lines = command.split("\n").length;

  async function approve() {
    // The new text is not swapped in, or a second click would approve what has not been read.
    if ((await onApprove(command)) === undefined) onClose();
    else setOutdated(true);
  }

  return (
    <Dialog
      title="Run this command?"
      subtitle={label}
      size="large"
      locked={busy}
      confirm={{ label: "Approve and run", run: () => run(approve), busy, disabled: outdated }}
      onClose={onClose}
    >
      <p>
        The agent wrote {lines > 1 ? `these ${count(lines, "line")}` : "this"}. It runs as you, outside the agent’s
        access mode, in <code>{folder}</code>
      </p>
      <pre className={styles.script}>{command}</pre>
      <p>This thread will not ask again for exactly this text.</p>
      {outdated && (
        <Callout tone="warning" urgent>
          Nothing ran: the agent has changed this command. Cancel, and press the button again to see the new one.
        </Callout>
      )}
      {error && <Refusal error={error} />}
    </Dialog>
  );
}
