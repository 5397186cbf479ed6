import { CircleStop, PencilLine, Play, Send } from "lucide-react";
import { useRef } from "react";
import { useStore } from "zustand";
import { call } from "../api/calls";
import { useAction } from "../api/useAction";
import { Button } from "../parts/components/Button";
import { Callout } from "../parts/components/Callout";
import { once } from "../parts/components/once";
import { Spinner } from "../parts/components/Spinner";
import { appendToDraft } from "../parts/drafts/store";
import { ifHeldIn } from "../parts/drafts/waiting";
import { focusComposer } from "../parts/lib/focus";
import { showDialog } from "../parts/overlays/dialogs";
import { attempt } from "../parts/refusals/attempt";
import { Refusal } from "../parts/refusals/Refusal";
import { ApproveDialog } from "./ApproveDialog";
import styles from "./blocks.module.css";
import { type BlockOf, useLiveSlate } from "./live";

const LOOKS = {
  message: { icon: Send, does: "Sends the agent, with the slate’s values" },
  compose: { icon: PencilLine, does: "Puts in the composer" },
  command: { icon: Play, does: "Runs in the thread’s folder" },
};

export function ButtonBlock({ block: { id, label, action } }: { block: BlockOf<"button"> }) {
  const { threadId, store, inOrder } = useLiveSlate();
  const running = useStore(store, ({ slate }) => slate?.running.includes(id));
  const { run, busy, error } = useAction();
  const button = useRef<HTMLButtonElement>(null);
  const { icon: Icon, does } = LOOKS[action.type];
  const what = action.type === "command" ? action.command : action.text;

  /** Returns the command, if it has yet to be approved. */
  async function press(approve?: string): Promise<string | undefined> {
    const pressed = await inOrder(() => call("slate/press", { threadId, id, approve, ifHeld: ifHeldIn(threadId) }));
    if (pressed.type === "compose") {
      appendToDraft(threadId, pressed.text);
      focusComposer();
    }
    return pressed.type === "needsApproval" ? pressed.command : undefined;
  }

  async function pressOrAsk() {
    const command = await press();
    if (command === undefined) return;
    showDialog((close) => (
      <ApproveDialog threadId={threadId} label={label} command={command} onApprove={press} onClose={close} />
    ));
  }

  function stop() {
    // Stop is about to go, and would take the focus with it.
    button.current?.focus();
    return call("slate/stop", { threadId, id });
  }

  return (
    <>
      <div className={styles.buttons}>
        <button
          ref={button}
          type="button"
          className={styles.button}
          title={`${does}: ${what}`}
          aria-busy={busy || running}
          {...once({ onClick: () => running || run(pressOrAsk) })}
        >
          {running ? <Spinner /> : <Icon />}
          <span dir="auto">{label}</span>
        </button>
        {running && (
          <Button icon={CircleStop} aria-label={`Stop ${label}`} onClick={() => run(stop)}>
            Stop
          </Button>
        )}
      </div>
      {action.type === "command" && (
        <code className={`${styles.command} one-line`} title={what}>
          {what}
        </code>
      )}
      {error && <Refusal error={error} />}
    </>
  );
}

/** A command whose button a rewind or the agent has taken away. */
export function StrayCommand({ id }: { id: string }) {
  const { threadId } = useLiveSlate();
  const stop = () => attempt("Could not stop the command", () => call("slate/stop", { threadId, id }));
  return (
    <Callout
      tone="info"
      actions={
        <Button small icon={CircleStop} onClick={stop}>
          Stop it
        </Button>
      }
    >
      The button “<bdi>{id}</bdi>” has left the slate, and its command still runs.
    </Callout>
  );
}
