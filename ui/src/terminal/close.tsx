import { call } from "../api/calls";
import type { Terminal, TerminalId, ThreadId } from "../api/generated";
import { computerOf } from "../api/threadIds";
import { useAction } from "../api/useAction";
import { Dialog } from "../parts/overlays/Dialog";
import { type DialogProps, isDialogOpen, showDialog } from "../parts/overlays/dialogs";
import { attempt } from "../parts/refusals/attempt";
import { Refusal } from "../parts/refusals/Refusal";
import { readTerminals, terminalsOf } from "../parts/terminals/list";

const SHOWN_CHARS = 300;
const LIST = new Intl.ListFormat("en");

/** Asks first if something runs in it. */
export function closeTerminal(threadId: ThreadId, terminalId: TerminalId) {
  const close = () => call("terminal/close", { computer: computerOf(threadId), terminalId });
  return attempt("Could not close the terminal", async () => {
    // What was started a moment ago is not in the list yet.
    await readTerminals(threadId);
    const terminal = terminalsOf(threadId).find(({ id }) => id === terminalId);
    if (!terminal || isDialogOpen()) return;
    if (!terminal.running && terminal.ports.length === 0) return void (await close());
    showDialog((onClose) => <CloseDialog terminal={terminal} close={close} onClose={onClose} />);
  });
}

interface Props extends DialogProps {
  terminal: Terminal;
  close: () => Promise<unknown>;
}

function CloseDialog({ terminal: { running, ports }, close, onClose }: Props) {
  const { run, busy, error } = useAction();
  const confirm = { label: "End it and close", danger: true, busy, run: () => run(() => close().then(onClose)) };
  return (
    <Dialog title="Close the terminal?" locked={busy} confirm={confirm} onClose={onClose}>
      <p>
        {running ? <code>{running.slice(0, SHOWN_CHARS)}</code> : "Something"} is still running in it
        {ports.length > 0 && `, on ${ports.length > 1 ? "ports" : "port"} ${LIST.format(ports.map(String))}`}. Closing
        the terminal ends it.
      </p>
      {error && <Refusal error={error} />}
    </Dialog>
  );
}
