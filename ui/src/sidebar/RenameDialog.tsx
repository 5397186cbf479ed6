import { useState } from "react";
import { call } from "../api/calls";
import type { ThreadSummary } from "../api/generated";
import { useAction } from "../api/useAction";
import { Field } from "../parts/components/Fields";
import { Dialog } from "../parts/overlays/Dialog";
import type { DialogProps } from "../parts/overlays/dialogs";
import { Refusal } from "../parts/refusals/Refusal";

export function RenameDialog({ thread, onClose }: DialogProps & { thread: ThreadSummary }) {
  const [title, setTitle] = useState(thread.title);
  const { run, busy, error } = useAction();
  const rename = () => run(() => call("thread/rename", { threadId: thread.id, title }).then(onClose));
  return (
    <Dialog
      title="Rename thread"
      confirm={{ label: "Rename", run: rename, busy, disabled: !title.trim() }}
      onClose={onClose}
    >
      <Field
        label="Title"
        dir="auto"
        data-initial-focus
        value={title}
        onChange={(event) => setTitle(event.target.value)}
      />
      {error && <Refusal error={error} />}
    </Dialog>
  );
}
