import type { SettingsView } from "../api/generated";
import { Field } from "../parts/components/Fields";
import { formatNumber } from "../parts/lib/format";
import { type Limit, parseLimit, type Typed, VALID_LIMIT } from "./limitEdits";
import styles from "./Settings.module.css";

export const LIMITS: Record<Limit, { label: string; unit: string; help: string }> = {
  turnsKept: { label: "Turns kept", unit: "a thread", help: "Older turns lose their checkpoints." },
  daysKept: { label: "Days kept", unit: "days", help: "Counted from a thread’s last use." },
  maxFileMb: { label: "Largest file", unit: "MB", help: "A rewind leaves larger files as they are." },
  maxTotalMb: { label: "Space in all", unit: "MB", help: "Past this, the oldest checkpoints go first." },
  subThreadDepth: { label: "Deepest nesting", unit: "levels", help: "How deep agents may nest sub-threads." },
  subThreadsAtOnce: { label: "Working at once", unit: "threads", help: "More wait for a slot." },
};

interface Props {
  view: SettingsView;
  typed: Typed;
  onType: (typed: Typed) => void;
}

export function Limits({ names, view, typed, onType }: Props & { names: Limit[] }) {
  const isInvalid = (key: Limit) => typed[key] !== undefined && parseLimit(typed[key]) === undefined;
  return (
    <div className={styles.limits}>
      {names.map((key) => (
        <Field
          key={key}
          label={LIMITS[key].label}
          help={isInvalid(key) ? `Enter ${VALID_LIMIT}.` : LIMITS[key].help}
          inputMode="numeric"
          aria-invalid={isInvalid(key)}
          value={typed[key] ?? view.settings[key]}
          onChange={(event) => onType({ ...typed, [key]: event.target.value })}
          after={
            <span className={styles.unit}>
              {LIMITS[key].unit} (default {formatNumber(view.defaults[key])})
            </span>
          }
        />
      ))}
    </div>
  );
}

export function WorktreeCopies({ view, typed, onType }: Props) {
  return (
    <Field
      label="Ignored files and folders to copy into a new worktree"
      help={`Patterns for a name or a whole path, with commas between them. A folder, such as node_modules, is copied whole. Default: ${view.defaults.worktreeCopies.join(", ")}`}
      value={typed.worktreeCopies ?? view.settings.worktreeCopies.join(", ")}
      onChange={(event) => onType({ ...typed, worktreeCopies: event.target.value })}
    />
  );
}
