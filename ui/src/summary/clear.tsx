import { call } from "../api/calls";
import type { ThreadSummary } from "../api/generated";
import { useAction } from "../api/useAction";
import { Dialog } from "../parts/overlays/Dialog";
import { type DialogProps, showDialog } from "../parts/overlays/dialogs";
import { showToast } from "../parts/overlays/toast";
import { offerRestarts } from "../parts/processes/restarts";
import { keepingProcesses } from "../parts/processes/store";
import { Refusal } from "../parts/refusals/Refusal";
import { offerBringBack } from "../rewind/BringBackDialog";
import type { Background } from "../rewind/background";
import { Ending, foreseeLeaving } from "./leaving";

/** Asks first only if that would end background work. */
export async function clearConversation(thread: ThreadSummary) {
  // A thread that works is refused, and in better words by the call itself.
  const last = thread.working ? undefined : (await call("thread/read", { threadId: thread.id, limit: 1 })).turns[0];
  const work = last && (await foreseeLeaving(thread.id, last.id));
  if (work) showDialog((close) => <ClearDialog thread={thread} work={work} onClose={close} />);
  else await clear(thread);
}

async function clear(thread: ThreadSummary, work?: Background) {
  await call("thread/clear", { threadId: thread.id, ...keepingProcesses(thread.id) });
  offerRestarts(thread.id, work?.processes);
  announceReversible(thread, "A new conversation begins. The files stay as they are.");
}

export function announceReversible(thread: ThreadSummary, text: string) {
  showToast({ text, action: offerBringBack(thread.id, true) });
}

function ClearDialog({ thread, work, onClose }: DialogProps & { thread: ThreadSummary; work: Background }) {
  const { run, busy, error } = useAction();
  return (
    <Dialog
      title="Clear the conversation?"
      size="large"
      locked={busy}
      confirm={{ label: "Clear", run: () => run(() => clear(thread, work).then(onClose)), busy }}
      onClose={onClose}
    >
      <p>The files stay as they are, and the turns can be brought back.</p>
      <Ending work={work} />
      {error && <Refusal error={error} />}
    </Dialog>
  );
}
