import { FolderSearch } from "lucide-react";
import { call } from "../api/calls";
import { toApiError } from "../api/errors";
import type { Thread } from "../api/generated";
import { computerOf } from "../api/threadIds";
import { useAction } from "../api/useAction";
import { Button } from "../parts/components/Button";
import { Callout } from "../parts/components/Callout";
import { chooseFolder } from "../parts/computers/FolderPicker";
import { sentence } from "../parts/lib/sentence";
import { Dialog } from "../parts/overlays/Dialog";
import { type DialogProps, showDialog } from "../parts/overlays/dialogs";
import { showToast } from "../parts/overlays/toast";
import { Refusal } from "../parts/refusals/Refusal";

interface Props {
  thread: Thread;
  /** Reads the thread again. */
  refresh: () => Promise<void>;
}

/** Why no turn can run in the thread's folder, with the ways to find one that is away. */
export function FolderNotice({ thread, refresh }: Props) {
  const { folderProblem, folderAway } = thread;
  const foundAt = folderAway?.foundAt;
  const { run, error } = useAction();

  async function locate(place: string, confirmed?: true) {
    try {
      const located = await call("thread/locate", { threadId: thread.id, folder: place, confirmed });
      showToast({ text: `The thread now works in ${located.folder}.` });
    } catch (thrown) {
      const { data, message } = toApiError(thrown);
      if (data.code !== "needsConfirming") throw thrown;
      showDialog((close) => (
        <DoubtDialog place={place} doubts={message} accept={() => locate(place, true)} onClose={close} />
      ));
      return;
    }
    await refresh();
  }

  async function pick() {
    const place = await chooseFolder(computerOf(thread.id));
    if (place) await locate(place);
  }

  const actions = (
    <>
      {foundAt && (
        <Button small title={foundAt} onClick={() => run(() => locate(foundAt))}>
          Use that place
        </Button>
      )}
      {folderAway && (
        <Button small icon={FolderSearch} onClick={() => run(pick)}>
          Locate the folder
        </Button>
      )}
      <Button small onClick={refresh}>
        Check again
      </Button>
    </>
  );
  return (
    <>
      <Callout tone={folderAway ? "warning" : "error"} urgent stacked={Boolean(folderAway)} actions={actions}>
        <p>{folderProblem && sentence(folderProblem)}</p>
        {foundAt && (
          <p>
            A link left in its place leads to <b>{foundAt}</b>.
          </p>
        )}
        {folderAway && (
          <p>
            Locating it points the project's threads and checkpoints at the new place. No file moves, unless a rewind
            was cut short there.
          </p>
        )}
      </Callout>
      {error && <Refusal error={error} />}
    </>
  );
}

interface DoubtProps extends DialogProps {
  place: string;
  doubts: string;
  accept: () => Promise<void>;
}

function DoubtDialog({ place, doubts, accept, onClose }: DoubtProps) {
  const { run, busy, error } = useAction();
  return (
    <Dialog
      title="Use this folder as it is now?"
      subtitle={place}
      locked={busy}
      confirm={{ label: "Use it as it is", run: () => run(() => accept().then(onClose)), busy, danger: true }}
      onClose={onClose}
    >
      <p>Whatever is there now will count as the project.</p>
      <Callout tone="warning">
        <p>{sentence(doubts)}</p>
      </Callout>
      {error && <Refusal error={error} />}
    </Dialog>
  );
}
