import { useState } from "react";
import { call } from "../api/calls";
import { toApiError } from "../api/errors";
import type { ChangeKind, Pick, ThreadId, UndoneEdit } from "../api/generated";
import { useAction } from "../api/useAction";
import { Callout } from "../parts/components/Callout";
import { Radios } from "../parts/components/Fields";
import { Dialog } from "../parts/overlays/Dialog";
import { type DialogProps, showDialog } from "../parts/overlays/dialogs";
import { showToast } from "../parts/overlays/toast";
import { keepingProcesses } from "../parts/processes/store";
import { attempt } from "../parts/refusals/attempt";
import { Refusal } from "../parts/refusals/Refusal";
import { redoEdit } from "../rewind/redoEdit";

const OUTCOMES: Record<ChangeKind, (path: string) => string> = {
  restore: (path) => `Undid the last edit to ${path}.`,
  remove: (path) => `Undid the last edit: ${path} is removed.`,
  bringBack: (path) => `Undid the last edit: ${path} is back.`,
};

/** Reverses the agent's newest change to one file, and asks first only if later edits collide with that. */
export async function undoLastEdit(threadId: ThreadId) {
  try {
    await undo(threadId);
  } catch (thrown) {
    const { data } = toApiError(thrown);
    if (data.code !== "conflict") throw thrown;
    showDialog((close) => <ConflictDialog threadId={threadId} paths={data.paths} onClose={close} />);
  }
}

async function undo(threadId: ThreadId, picks?: Record<string, Pick>) {
  const undone = await call("edit/undo", { threadId, picks, moves: true, ...keepingProcesses(threadId) });
  const { path, movedFrom, undo } = undone;
  const again = movedFrom ? `${path} is ${movedFrom} again.` : `The edit to ${path} is back.`;
  showToast({
    text: describe(undone),
    action: undo
      ? { label: "Undo", run: () => attempt("Could not undo that", () => redoEdit(threadId, undo, again)) }
      : undefined,
  });
}

function describe({ path, action, movedFrom }: UndoneEdit): string {
  if (movedFrom) return `Undid the last edit: ${movedFrom} is ${path} again.`;
  return action ? OUTCOMES[action](path) : `${path} stays as it is. The next undo takes the edit before.`;
}

interface Props extends DialogProps {
  threadId: ThreadId;
  paths: string[];
}

function ConflictDialog({ threadId, paths, onClose }: Props) {
  const [pick, setPick] = useState<Pick>("keep");
  const { run, busy, error } = useAction();
  const confirm = () => run(() => undo(threadId, Object.fromEntries(paths.map((path) => [path, pick]))).then(onClose));
  return (
    <Dialog
      title="Undo last edit"
      size="large"
      locked={busy}
      confirm={{ label: pick === "keep" ? "Keep the file" : "Undo the edit", run: confirm, busy }}
      onClose={onClose}
    >
      {error ? (
        <Refusal error={error} />
      ) : (
        <Callout tone="warning">
          The last edit to <code>{paths.join(", ")}</code> cannot be undone by itself, because later edits collide with
          it.
        </Callout>
      )}
      <Radios
        label="What happens to the file"
        value={pick}
        onChange={setPick}
        options={[
          { value: "keep", label: "Keep it as it is", description: "The next undo takes the edit before this one." },
          {
            value: "take",
            label: "Take it back whole",
            description:
              "It returns to how it was before the edit, and the later edits go too. The Time Machine saves it first.",
          },
        ]}
      />
    </Dialog>
  );
}
