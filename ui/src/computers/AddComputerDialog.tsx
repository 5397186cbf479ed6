import { Server } from "lucide-react";
import { useEffect, useEffectEvent, useState } from "react";
import { addComputer, type ComputerId, connectComputer, installHost, removeComputer, sshAliases } from "../api/backend";
import { useComputer, useComputers } from "../api/computers";
import { useAction } from "../api/useAction";
import { Button } from "../parts/components/Button";
import { Field } from "../parts/components/Fields";
import { Dialog } from "../parts/overlays/Dialog";
import { type DialogProps, showDialog } from "../parts/overlays/dialogs";
import { showToast } from "../parts/overlays/toast";
import { attempt } from "../parts/refusals/attempt";
import { Refusal } from "../parts/refusals/Refusal";
import styles from "./computers.module.css";
import { COPY_HOST, LinkState } from "./LinkState";
import { useSshQuestion } from "./useSshQuestion";

const MOST_ALIASES = 12;

type OnAdded = (computer: ComputerId) => void;

/** `onAdded` is called once the computer has connected, and so is saved. */
export function showAddComputer(onAdded?: OnAdded) {
  showDialog((close) => <AddComputerDialog onAdded={onAdded} onClose={close} />);
}

function AddComputerDialog({ onAdded, onClose }: DialogProps & { onAdded?: OnAdded }) {
  const [name, setName] = useState("");
  const [aliases, setAliases] = useState<string[]>([]);
  const [tried, setTried] = useState<{ id: ComputerId; name: string }>();
  const { run, busy, error } = useAction();
  const { computers } = useComputers();
  const computer = useComputer(tried?.id);
  const asking = useSshQuestion(computer);
  const state = computer?.link.state;
  const underWay = state === "connecting" || state === "copying";

  useEffect(() => {
    // They are only suggestions, and any name can be typed.
    sshAliases().then(setAliases, console.warn);
  }, []);

  const finish = useEffectEvent(() => {
    if (!computer) return;
    onClose();
    showToast({ text: `Connected to ${computer.name}.` });
    onAdded?.(computer.id);
  });
  useEffect(() => {
    if (state === "connected") finish();
  }, [state]);

  async function connect(wanted: string) {
    setName(wanted);
    if (tried?.name === wanted) return connectComputer(tried.id);
    if (tried) await removeComputer(tried.id);
    setTried(undefined);
    setTried({ id: await addComputer(wanted), name: wanted });
  }

  function giveUp() {
    if (tried) attempt("Could not give up connecting", () => removeComputer(tried.id));
    onClose();
  }

  const wanted = name.trim();
  const isTried = tried?.name === wanted;
  const offered = aliases.filter(
    (alias) =>
      alias !== wanted &&
      alias.toLowerCase().includes(wanted.toLowerCase()) &&
      !computers.some((known) => known.name === alias),
  );
  const copy =
    isTried && state === "missing"
      ? { label: COPY_HOST, run: () => run(() => installHost(tried.id)), busy }
      : undefined;
  const confirm = {
    label: isTried && state === "down" ? "Try again" : "Connect",
    run: () => run(() => connect(wanted)),
    busy,
    disabled: !wanted || (isTried && state !== "down"),
  };

  return (
    <Dialog
      title="Add a computer"
      size="large"
      locked={busy}
      confirm={asking?.confirm ?? copy ?? confirm}
      onClose={giveUp}
    >
      <p>
        Its threads run on it, and go on while this computer sleeps. Respool connects with your own ssh, its keys and
        its config.
      </p>
      <Field
        label="Name"
        help="Whatever ssh takes: user@host, or an alias from ~/.ssh/config."
        placeholder="user@host"
        autoComplete="off"
        autoCapitalize="off"
        data-initial-focus
        value={name}
        onChange={(event) => setName(event.target.value)}
      />
      {offered.length > 0 && !underWay && state !== "missing" && (
        <div className={styles.buttons}>
          {offered.slice(0, MOST_ALIASES).map((alias) => (
            <Button
              key={alias}
              small
              icon={Server}
              title={`Connect to ${alias}`}
              onClick={() => run(() => connect(alias))}
            >
              {alias}
            </Button>
          ))}
        </div>
      )}
      {error && <Refusal error={error} />}
      {asking?.view}
      {computer && <LinkState key={computer.id} computer={computer} noButton />}
    </Dialog>
  );
}
