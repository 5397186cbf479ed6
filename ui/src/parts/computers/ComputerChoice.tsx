import { useId } from "react";
import type { ComputerId } from "../../api/backend";
import { useComputers } from "../../api/computers";
import styles from "./computers.module.css";

interface Props {
  value: ComputerId;
  /** Why no other can be chosen just now. */
  locked?: string;
  onChange: (computer: ComputerId) => void;
}

/** Absent for someone who has only this computer. */
export function ComputerChoice({ value, locked, onChange }: Props) {
  const { computers } = useComputers();
  const id = useId();
  if (computers.length < 2) return null;
  return (
    <div className={styles.choice} role="radiogroup" aria-labelledby={id}>
      <b id={id}>Computer</b>
      {computers.map((computer) => (
        <label key={computer.id} title={locked}>
          <input
            type="radio"
            name={id}
            checked={computer.id === value}
            disabled={Boolean(locked) && computer.id !== value}
            onChange={() => onChange(computer.id)}
          />
          <bdi className="one-line">{computer.name}</bdi>
        </label>
      ))}
    </div>
  );
}
