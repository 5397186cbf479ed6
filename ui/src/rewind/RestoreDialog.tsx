import { call } from "../api/backend";
import type { StateId, ThreadSummary } from "../api/generated";
import { useAction } from "../api/useAction";
import { useCall } from "../api/useCall";
import { Dialog } from "../overlays/Dialog";
import { type DialogProps, showDialog } from "../overlays/dialogs";
import { Refusal } from "../refusals/Refusal";
import { Effects } from "./Effects";

/** A step, a named checkpoint or a saved state. */
interface State {
  id: StateId;
  label: string;
}

/** Offers to take the files alone to `state`, or without one to discard the changes since the latest reply. */
export function showRestore(thread: ThreadSummary, state?: State) {
  showDialog((close) => <RestoreDialog thread={thread} state={state} onClose={close} />);
}

function RestoreDialog({ thread, state, onClose }: DialogProps & { thread: ThreadSummary; state?: State }) {
  const params = { threadId: thread.id, stateId: state?.id };
  const { result: plan, error } = useCall("restore/preview", params);
  const action = useAction();
  const refusal = error ?? action.error;
  const run = () => action.run(() => call("restore/apply", { ...params, previewId: plan?.previewId }).then(onClose));
  return (
    <Dialog
      title={state ? "Restore the files" : "Discard changes since this reply"}
      subtitle={state?.label}
      size="large"
      confirm={{ label: state ? "Restore" : "Discard", run, busy: action.busy, disabled: !plan }}
      onClose={onClose}
    >
      {refusal && <Refusal error={refusal} />}
      {plan && <Effects {...plan} />}
    </Dialog>
  );
}
