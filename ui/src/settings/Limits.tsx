import type { Settings, SettingsView } from "../api/generated";
import { Callout } from "../components/Callout";
import { Field } from "../components/Fields";
import { formatNumber } from "../lib/format";
import styles from "./Settings.module.css";

type Limit = Exclude<keyof Settings, "worktreeCopies">;

const LIMITS: { key: Limit; label: string; unit: string; help: string }[] = [
  { key: "turnsKept", label: "Turns kept", unit: "a thread", help: "Older turns lose their checkpoints." },
  { key: "daysKept", label: "Days kept", unit: "days", help: "Counted from a thread’s last use." },
  { key: "maxFileMb", label: "Largest file", unit: "MB", help: "A rewind leaves larger files as they are." },
  { key: "maxTotalMb", label: "Space in all", unit: "MB", help: "Past this, the oldest checkpoints go first." },
];

export type TypedLimits = Partial<Record<Limit, string>>;

export function editsIn(typed: TypedLimits): (readonly [Limit, number])[] {
  return LIMITS.flatMap(({ key }) => (typed[key] ? [[key, Number(typed[key])] as const] : []));
}

interface Props {
  view: SettingsView;
  typed: TypedLimits;
  onType: (typed: TypedLimits) => void;
}

export function Limits({ view, typed, onType }: Props) {
  const lowers = editsIn(typed).some(([key, value]) => key !== "maxFileMb" && value < view.settings[key]);
  return (
    <>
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
            onChange={(event) => onType({ ...typed, [key]: event.target.value })}
            after={
              <span className={styles.unit}>
                {unit} (default {formatNumber(view.defaults[key])})
              </span>
            }
          />
        ))}
      </div>
      {lowers && (
        <Callout tone="warning">Saving removes the checkpoints that are past the lower limit, for good.</Callout>
      )}
    </>
  );
}
