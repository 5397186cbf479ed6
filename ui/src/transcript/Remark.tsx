import { Info, type LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import styles from "./items.module.css";

/** A quiet line that is not the agent's own words. */
export function Remark({ icon: Icon = Info, children }: { icon?: LucideIcon; children: ReactNode }) {
  return (
    <p className={styles.remark}>
      <Icon />
      <span>{children}</span>
    </p>
  );
}
