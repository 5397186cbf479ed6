import { FolderSearch } from "lucide-react";
import { call, pickFolder } from "../api/backend";
import type { Thread } from "../api/generated";
import { useAction } from "../api/useAction";
import { Button } from "../parts/components/Button";
import { Callout } from "../parts/components/Callout";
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
  const { folder, folderProblem, folderAway } = thread;
  const foundAt = folderAway?.foundAt;
  const { run, error } = useAction();

  async function locate(place: string) {
    const located = await call("thread/locate", { threadId: thread.id, folder: place });
    showToast({ text: `The thread now works in ${located.folder}.` });
    await refresh();
  }

  async function pick() {
    const place = await pickFolder();
    // With a symlink on it, the folder's own path stands for the place that the link leads to.
    if (place === folder && !foundAt) {
      showDialog((close) => <SamePlaceDialog folder={folder} accept={() => locate(folder)} onClose={close} />);
    } else if (place) await locate(place);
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
        <p>{folderProblem}</p>
        {foundAt && (
          <p>
            A link left in its place leads to <b>{foundAt}</b>.
          </p>
        )}
        {folderAway && <p>Locating it points the project's threads and checkpoints at the new place. No file moves.</p>}
      </Callout>
      {error && <Refusal error={error} />}
    </>
  );
}

function SamePlaceDialog({ folder, accept, onClose }: DialogProps & { folder: string; accept: () => Promise<void> }) {
  const { run, busy, error } = useAction();
  return (
    <Dialog
      title="Take what is there now for the folder?"
      subtitle={folder}
      locked={busy}
      confirm={{ label: "Take what is there", run: () => run(() => accept().then(onClose)), busy, danger: true }}
      onClose={onClose}
    >
      <p>You chose the folder's own path. No file moves, but whatever is there now will count as the project.</p>
      <Callout tone="warning">
        If its disk is only not mounted, cancel and mount it. If you go on, every file that is missing here counts as
        deleted, and turns and rewinds write here instead of on that disk.
      </Callout>
      {error && <Refusal error={error} />}
    </Dialog>
  );
}
