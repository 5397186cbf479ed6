import type { ReactNode } from "react";
import styles from "./blocks.module.css";

/** A block's label, with a count or a state at the end of its line. */
export function Heading({ label, children }: { label?: string; children?: ReactNode }) {
  if (!label && !children) return null;
  return (
    <div className={styles.heading}>
      <b dir="auto">{label}</b>
      {children && <div>{children}</div>}
    </div>
  );
}
