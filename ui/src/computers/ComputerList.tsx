import { Laptop, Plus, Server, ServerOff } from "lucide-react";
import { removeComputer } from "../api/backend";
import { LOCAL, useComputers } from "../api/computers";
import type { Computer } from "../api/generated-link";
import { useAction } from "../api/useAction";
import { Button } from "../parts/components/Button";
import { Dialog } from "../parts/overlays/Dialog";
import { type DialogProps, showDialog } from "../parts/overlays/dialogs";
import { Refusal } from "../parts/refusals/Refusal";
import { showAddComputer } from "./AddComputerDialog";
import { showConnection } from "./ConnectionDialog";
import styles from "./computers.module.css";
import { LinkState } from "./LinkState";
import { linkInShort } from "./words";

export function ComputerList() {
  const { computers } = useComputers();
  return (
    <div>
      {computers.map((computer) => (
        <ComputerRow key={computer.id} computer={computer} />
      ))}
      <div className={styles.add}>
        <Button icon={Plus} onClick={() => showAddComputer()}>
          Add a computer
        </Button>
      </div>
    </div>
  );
}

function ComputerRow({ computer }: { computer: Computer }) {
  const { id, name, link } = computer;
  const askToRemove = () => showDialog((close) => <RemoveDialog computer={computer} onClose={close} />);
  return (
    <section className={styles.computer} aria-label={name}>
      <header>
        {id === LOCAL ? <Laptop /> : link.state === "connected" ? <Server /> : <ServerOff />}
        <h3 className="one-line">{name}</h3>
        <p className="one-line">
          {linkInShort(computer)}
          {link.state === "connected" && ` · Version ${link.version}`}
        </p>
        {id !== LOCAL && (
          <Button small aria-label={`Remove ${name}`} onClick={askToRemove}>
            Remove
          </Button>
        )}
      </header>
      <LinkState computer={computer} onAnswer={() => showConnection(id)} />
    </section>
  );
}

function RemoveDialog({ computer: { id, name }, onClose }: DialogProps & { computer: Computer }) {
  const { run, busy, error } = useAction();
  const remove = () => run(() => removeComputer(id).then(onClose));
  return (
    <Dialog
      title="Remove this computer?"
      subtitle={name}
      locked={busy}
      confirm={{ label: "Remove", run: remove, busy, danger: true }}
      onClose={onClose}
    >
      <p>
        Its threads leave this window. Nothing there is stopped or deleted, and turns that run there go on. Add it again
        by the same name to get its threads back, with your drafts.
      </p>
      {error && <Refusal error={error} />}
    </Dialog>
  );
}
