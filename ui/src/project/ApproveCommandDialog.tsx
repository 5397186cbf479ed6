import type { Doubt, ProjectCommand } from "../api/generated";
import { useAction } from "../api/useAction";
import { Callout } from "../parts/components/Callout";
import { count } from "../parts/lib/format";
import { Dialog } from "../parts/overlays/Dialog";
import type { DialogProps } from "../parts/overlays/dialogs";
import { Refusal } from "../parts/refusals/Refusal";
import { CommandText } from "./CommandText";

interface Props extends DialogProps {
  /** Of respool.toml. */
  path: string;
  command: ProjectCommand;
  doubt?: Doubt | null;
  start: (approve: string) => Promise<void>;
}

export function ApproveCommandDialog({ path, command: { name, command }, doubt, start, onClose }: Props) {
  const { run, busy, error } = useAction();
  // The new text is not swapped in, or a second click would approve what has not been read.
  const outdated = error?.data.code === "needsConfirming";
  const lines = command.trimEnd().split("\n").length;
  return (
    <Dialog
      title="Run this command?"
      subtitle={name}
      size="large"
      locked={busy}
      confirm={{
        label: "Approve and run",
        run: () => run(() => start(command).then(onClose)),
        busy,
        disabled: outdated,
      }}
      onClose={onClose}
    >
      <p>
        {lines > 1 ? `These ${count(lines, "line")} are` : "This is"} from <code>{path}</code>
      </p>
      <CommandText command={command} doubt={doubt} />
      {outdated ? (
        <Callout tone="warning" urgent>
          Nothing ran: the command has changed in the file. Cancel, and run it again to see the new one.
        </Callout>
      ) : (
        error && <Refusal error={error} />
      )}
    </Dialog>
  );
}
