import { FileText, Keyboard } from "lucide-react";
import { openLogs } from "../api/backend";
import { useAction } from "../api/useAction";
import { showKeys } from "../keys/KeysDialog";
import { keyOf } from "../parts/actions/bindings";
import { allActions } from "../parts/actions/registry";
import { Button } from "../parts/components/Button";
import { chordLabel } from "../parts/lib/chord";
import { Dialog } from "../parts/overlays/Dialog";
import { type DialogProps, showDialog } from "../parts/overlays/dialogs";
import { Refusal } from "../parts/refusals/Refusal";
import styles from "./HelpDialog.module.css";

const FIRST_KEYS = ["window.palette", "back.timeMachine", "back.undoEdit", "turn.stop", "thread.new", "thread.next"];

export function showHelp() {
  showDialog((close) => <HelpDialog onClose={close} />);
}

function HelpDialog({ onClose }: DialogProps) {
  const { run, busy, error } = useAction();
  const actionWithId = (id: string) => allActions().find((action) => action.id === id);
  return (
    <Dialog title="Help" subtitle={`Respool ${import.meta.env.VERSION}`} closeLabel="Close" onClose={onClose}>
      <section className={styles.part}>
        <h3>Keys</h3>
        <Button small icon={Keyboard} onClick={showKeys}>
          See and change all keys
        </Button>
        <dl>
          {FIRST_KEYS.map(actionWithId).map((action) => {
            const key = action && keyOf(action);
            return (
              key && (
                <div key={action.id}>
                  <dt>{action.title}</dt>
                  <dd>{chordLabel(key)}</dd>
                </div>
              )
            );
          })}
        </dl>
      </section>
      <section className={styles.part}>
        <h3>Logs</h3>
        <Button small icon={FileText} busy={busy} onClick={() => run(openLogs)}>
          Open the logs
        </Button>
        <p>The logs record what went wrong. Respool never sends them anywhere.</p>
      </section>
      {error && <Refusal error={error} />}
    </Dialog>
  );
}
