import { type ComponentProps, useId } from "react";
import styles from "./Check.module.css";

interface Props extends ComponentProps<"input"> {
  type: "checkbox" | "radio";
  label: string;
  description?: string;
}

/** A checkbox or a radio on a row of its own. */
export function Check({ label, description, ...input }: Props) {
  const id = useId();
  return (
    <div className={styles.row}>
      <label>
        <input aria-describedby={description ? id : undefined} {...input} />
        <span dir="auto">{label}</span>
      </label>
      {description && <p id={id}>{description}</p>}
    </div>
  );
}
