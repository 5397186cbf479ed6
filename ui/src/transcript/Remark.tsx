import { Info, type LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import styles from "./items.module.css";

interface Props {
  icon?: LucideIcon;
  /** Its name among the parts of the turn that can be searched. */
  part?: string;
  children: ReactNode;
}

/** A quiet line that is not the agent's own words. */
export function Remark({ icon: Icon = Info, part, children }: Props) {
  return (
    <p className={styles.remark}>
      <Icon />
      <span data-part={part}>{children}</span>
    </p>
  );
}
