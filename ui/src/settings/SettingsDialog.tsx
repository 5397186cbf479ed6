import { useState } from "react";
import { call } from "../api/backend";
import type { Settings } from "../api/generated";
import { useAction } from "../api/useAction";
import { useCall } from "../api/useCall";
import { Callout } from "../components/Callout";
import { Field } from "../components/Fields";
import { formatNumber } from "../lib/format";
import { Dialog } from "../overlays/Dialog";
import { type DialogProps, showDialog } from "../overlays/dialogs";
import { showToast } from "../overlays/toast";
import { Refusal } from "../refusals/Refusal";
import { DiskUse } from "./DiskUse";
import styles from "./Settings.module.css";

const LIMITS: { key: keyof Settings; label: string; unit: string; help: string }[] = [
  { key: "turnsKept", label: "Turns kept", unit: "a thread", help: "Older turns lose their checkpoints." },
  { key: "daysKept", label: "Days kept", unit: "days", help: "Counted from a thread’s last use." },
  { key: "maxFileMb", label: "Largest file", unit: "MB", help: "A rewind leaves larger files as they are." },
  { key: "maxTotalMb", label: "Space in all", unit: "MB", help: "Past this, the oldest checkpoints go first." },
];

export function showSettings() {
  showDialog((close) => <SettingsDialog onClose={close} />);
}

function SettingsDialog({ onClose }: DialogProps) {
  const { result: view, error: unread, reload } = useCall("settings/read", {});
  const [typed, setTyped] = useState<Partial<Record<keyof Settings, string>>>({});
  const { run, busy, error } = useAction();
  if (!view && !unread) return null;

  const edits = LIMITS.flatMap(({ key }) => (typed[key] ? [[key, Number(typed[key])] as const] : []));
  const lowers = edits.some(([key, value]) => key !== "maxFileMb" && view && value < view.settings[key]);

  async function save() {
    await call("settings/write", Object.fromEntries(edits));
    onClose();
    showToast({ text: "Settings saved." });
  }

  return (
    <Dialog
      title="Settings"
      subtitle="How much Respool keeps of your files. Conversations stay until you delete them."
      size="large"
      closeLabel={edits.length > 0 ? "Cancel" : "Close"}
      confirm={{ label: "Save", run: () => run(save), busy, disabled: edits.length === 0 }}
      onClose={onClose}
    >
      {unread && <Refusal error={unread} onRetry={reload} />}
      {view && (
        <div className={styles.limits}>
          {LIMITS.map(({ key, label, unit, help }) => (
            <Field
              key={key}
              label={label}
              help={help}
              type="number"
              required
              min={1}
              value={typed[key] ?? view.settings[key]}
              onChange={(event) => setTyped({ ...typed, [key]: event.target.value })}
              after={
                <span className={styles.unit}>
                  {unit} (default {formatNumber(view.defaults[key])})
                </span>
              }
            />
          ))}
        </div>
      )}
      {lowers && (
        <Callout tone="warning">Saving removes the checkpoints that are past the lower limit, for good.</Callout>
      )}
      {error && <Refusal error={error} />}
      <DiskUse />
    </Dialog>
  );
}
