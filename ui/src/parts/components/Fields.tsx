import { type ComponentProps, type ReactNode, useId } from "react";
import styles from "./Fields.module.css";
import { WithCode } from "./WithCode";

interface FieldProps extends ComponentProps<"input"> {
  label: string;
  help?: string;
  /** A unit or a button, beside the input. */
  after?: ReactNode;
  /** A small button, at the end of the label's line. */
  action?: ReactNode;
}

/** It fills the rest of a flex row. */
export function Input(props: ComponentProps<"input">) {
  return <input className={styles.input} {...props} />;
}

export function Field({ label, help, after, action, ...input }: FieldProps) {
  const id = useId();
  return (
    <div>
      <div className={styles.heading}>
        <label className={styles.label} htmlFor={id}>
          {label}
        </label>
        {action}
      </div>
      <div className={styles.line}>
        <Input id={id} aria-describedby={help && `${id}-help`} spellCheck={false} {...input} />
        {after}
      </div>
      {help && (
        <p id={`${id}-help`} className={styles.help}>
          {help}
        </p>
      )}
    </div>
  );
}

export interface Option<T> {
  value: T;
  label: string;
  description?: string;
  /** Why it cannot be chosen. It is shown in place of the description. */
  unavailable?: string | null;
}

interface RadiosProps<T> {
  label: string;
  options: Option<T>[];
  value: T | undefined;
  onChange: (value: T) => void;
  /** A small button, at the end of the label's line. */
  action?: ReactNode;
}

export function Radios<T extends string>({ label, options, value, onChange, action }: RadiosProps<T>) {
  const id = useId();
  const helpOf = (option: Option<T>) => option.unavailable ?? option.description;
  return (
    <div>
      <div className={styles.heading}>
        <p id={id} className={styles.label}>
          {label}
        </p>
        {action}
      </div>
      <div className={styles.options} role="radiogroup" aria-labelledby={id}>
        {options.map((option) => (
          <div key={option.value} className={styles.option}>
            <label>
              <input
                type="radio"
                name={id}
                value={option.value}
                checked={option.value === value}
                disabled={Boolean(option.unavailable)}
                aria-describedby={helpOf(option) && `${id}-${option.value}`}
                onChange={() => onChange(option.value)}
              />
              {option.label}
            </label>
            {helpOf(option) && (
              <p id={`${id}-${option.value}`} className={styles.help}>
                <WithCode text={helpOf(option) ?? ""} />
              </p>
            )}
          </div>
        ))}
      </div>
    </div>
  );
}
