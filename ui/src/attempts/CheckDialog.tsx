import { useRef } from "react";
import { call } from "../api/calls";
import { isLinkLost, toApiError } from "../api/errors";
import type { ThreadSummary } from "../api/generated";
import { Dialog } from "../parts/overlays/Dialog";
import { type DialogProps, showDialog } from "../parts/overlays/dialogs";
import { attempt } from "../parts/refusals/attempt";
import { CommandFields } from "../parts/trials/CommandFields";
import { useTrialCommand } from "../parts/trials/useTrialCommand";

/** `member` is any of the attempts. */
export function showCheck(member: ThreadSummary) {
  showDialog((close) => <CheckDialog member={member} onClose={close} />);
}

function CheckDialog({ member, onClose }: DialogProps & { member: ThreadSummary }) {
  const { params } = useTrialCommand(member);
  const isSent = useRef(false);

  // The answer comes only once all have been checked, and Compare shows the progress.
  function run() {
    if (!params || isSent.current) return;
    isSent.current = true;
    onClose();
    attempt("Could not run the check", () => call("attempts/check", params).catch(unlessCompareTells));
  }

  return (
    <Dialog
      title="Run a check in each attempt"
      size="large"
      confirm={{ label: "Run", run, disabled: !params }}
      onClose={onClose}
    >
      <p>The command runs on each attempt’s files as they are then, one attempt after another.</p>
      <CommandFields thread={member} label="Check command" onRun={run} />
    </Dialog>
  );
}

function unlessCompareTells(thrown: unknown) {
  const error = toApiError(thrown);
  if (error.data.code !== "stopped" && !isLinkLost(error)) throw error;
}
