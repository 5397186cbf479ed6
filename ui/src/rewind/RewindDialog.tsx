import type { Plan, Scope, Thread, Turn, Warning } from "../api/generated";
import { Callout } from "../components/Callout";
import { type Option, Radios } from "../components/Fields";
import { Waiting } from "../components/Spinner";
import { count } from "../lib/format";
import { useElapsed } from "../lib/useElapsed";
import { Dialog } from "../overlays/Dialog";
import type { DialogProps } from "../overlays/dialogs";
import { showToast } from "../overlays/toast";
import { Refusal } from "../refusals/Refusal";
import { Effects } from "./Effects";
import { undoRewind } from "./undo";
import { useRewind } from "./useRewind";

/** Too short to notice, and usually enough for the dialog to open whole, its warning included. */
const GRACE_MS = 150;

export function RewindDialog({ thread, turn, onClose }: DialogProps & { thread: Thread; turn: Turn }) {
  const rewind = useRewind(thread.id, turn.id, (applied) => {
    onClose();
    announce(thread, turn, applied);
  });
  const { plan, latest, refusal, notice } = rewind;
  const slow = useElapsed(GRACE_MS);
  if (!latest && !refusal && !slow) return null;

  return (
    <Dialog
      title={`Rewind to turn ${turn.number}`}
      subtitle={turn.prompt}
      size="large"
      steady
      locked={rewind.applying}
      confirm={{ label: "Rewind", run: rewind.confirm, busy: rewind.busy, disabled: !rewind.canConfirm }}
      onClose={onClose}
    >
      {latest?.choices.type === "whatGoesBack" && (
        <Radios
          label="What goes back"
          options={scopes(latest.choices.filesUnavailable, latest.warnings)}
          value={rewind.scope ?? "conversation"}
          onChange={rewind.choose}
        />
      )}
      {latest?.choices.type === "filesOnly" && <Callout tone="info">{latest.choices.reason}</Callout>}
      {latest?.warnings.map(({ message }) => (
        <Callout key={message} tone="warning" urgent>
          {message}
        </Callout>
      ))}
      {notice && (
        <Callout tone="info" urgent>
          {notice}
        </Callout>
      )}
      {refusal && <Refusal error={refusal} onRetry={rewind.retry} onStopped={rewind.retry} />}
      {!plan && !refusal && (
        <Waiting>{rewind.busy ? "Rewinding as soon as the plan is ready…" : "Working out what will happen…"}</Waiting>
      )}
      {plan && (
        <>
          <p role="status">{plan.note}</p>
          <Effects
            {...plan}
            leaving={thread.turns.filter(({ number }) => number > turn.number).slice(0, plan.turnsCut)}
          />
        </>
      )}
    </Dialog>
  );
}

function scopes(filesUnavailable: string | null, warnings: Warning[]): Option<Scope>[] {
  const filesStay = warnings.some(({ code }) => code === "sharedFolder");
  return [
    { value: "conversation", label: "Conversation only", description: "The folder is left as it is now." },
    {
      value: "both",
      label: "Conversation and files",
      description: filesStay ? "This time the files have to stay." : "The folder goes back as well.",
      unavailable: filesUnavailable,
    },
  ];
}

function announce(thread: Thread, turn: Turn, { files, folders }: Plan) {
  const done = `Rewound to turn ${turn.number}.`;
  if (files.length + folders.length === 0) return showToast({ text: `${done} No file changed.` });
  const moved = files.length > 0 ? count(files.length, "file") : count(folders.length, "folder");
  showToast({
    text: `${done} ${moved} went back.`,
    action: { label: "Undo rewind", run: () => undoRewind(thread.id) },
  });
}
