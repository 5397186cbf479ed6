import { useState } from "react";
import { useAction } from "../api/useAction";
import { Field } from "./components/Fields";
import { Dialog } from "./overlays/Dialog";
import type { DialogProps } from "./overlays/dialogs";
import { Refusal } from "./refusals/Refusal";

interface Props extends DialogProps {
  title: string;
  subtitle?: string;
  label: string;
  help?: string;
  initial?: string;
  confirmLabel: string;
  /** The dialog closes once this is done, and shows what it throws. */
  submit: (line: string) => Promise<unknown>;
}

/** Asks for one line of text. */
export function LineDialog({ title, subtitle, label, help, initial = "", confirmLabel, submit, onClose }: Props) {
  const [line, setLine] = useState(initial);
  const { run, busy, error } = useAction();
  const confirm = () => run(() => submit(line.trim()).then(onClose));
  return (
    <Dialog
      title={title}
      subtitle={subtitle}
      locked={busy}
      confirm={{ label: confirmLabel, run: confirm, busy, disabled: !line.trim() }}
      onClose={onClose}
    >
      <Field
        label={label}
        help={help}
        dir="auto"
        data-initial-focus
        value={line}
        onChange={(event) => setLine(event.target.value)}
      />
      {error && <Refusal error={error} />}
    </Dialog>
  );
}
