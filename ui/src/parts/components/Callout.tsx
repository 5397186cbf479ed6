import { CircleAlert, Info, Lightbulb, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import styles from "./Callout.module.css";

const ICONS = { info: Info, hint: Lightbulb, warning: TriangleAlert, error: CircleAlert };

interface Props {
  tone: keyof typeof ICONS;
  /** Whether a screen reader breaks off to say it. */
  urgent?: boolean;
  /** For several paragraphs: spaces them, and puts the actions below. */
  stacked?: boolean;
  actions?: ReactNode;
  children: ReactNode;
}

export function Callout({ tone, urgent, stacked, actions, children }: Props) {
  const Icon = ICONS[tone];
  return (
    <div className={styles.callout} data-tone={tone} role={urgent ? "alert" : "note"}>
      <Icon />
      <div className={styles.content}>
        <div className={styles.text} data-stacked={stacked}>
          {children}
        </div>
        {actions && <div className={styles.actions}>{actions}</div>}
      </div>
    </div>
  );
}
