import { CircleAlert, Info, Lightbulb, TriangleAlert } from "lucide-react";
import { type ReactNode, useEffect, useRef, useState } from "react";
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
  // A long text scrolls, which the keyboard can do only with the focus in it.
  const text = useRef<HTMLDivElement>(null);
  const [scrolls, setScrolls] = useState(false);
  useEffect(() => {
    if (text.current) setScrolls(text.current.scrollHeight > text.current.clientHeight + 1);
  });
  return (
    <div className={styles.callout} data-tone={tone} role={urgent ? "alert" : "note"}>
      <Icon />
      <div className={styles.content}>
        <div ref={text} className={styles.text} data-stacked={stacked} tabIndex={scrolls ? 0 : undefined}>
          {children}
        </div>
        {actions && <div className={styles.actions}>{actions}</div>}
      </div>
    </div>
  );
}
