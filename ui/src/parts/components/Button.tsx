import type { LucideIcon } from "lucide-react";
import type { ComponentProps } from "react";
import styles from "./Button.module.css";
import { once } from "./once";
import { Spinner } from "./Spinner";

interface Pressable extends ComponentProps<"button"> {
  /** Every click of a quick run counts, as for “next match”. So it does on a button that toggles. */
  repeats?: boolean;
}

interface Props extends Omit<Pressable, "className"> {
  look?: "plain" | "primary" | "danger" | "quiet" | "link";
  small?: boolean;
  icon?: LucideIcon;
  /** Shows that the click was taken. Not `disabled`, which would drop the keyboard's focus. */
  busy?: boolean;
}

export function Button({ look = "plain", small, icon: Icon, busy, children, ...rest }: Props) {
  return (
    <button
      type="button"
      className={styles.button}
      data-look={look}
      data-small={small}
      aria-busy={busy}
      {...guarded(rest)}
    >
      {busy ? <Spinner /> : Icon && <Icon />}
      {children}
    </button>
  );
}

export function IconButton({ icon: Icon, label, ...rest }: Pressable & { icon: LucideIcon; label: string }) {
  return (
    <button type="button" className={styles.icon} aria-label={label} title={label} {...guarded(rest)}>
      <Icon />
    </button>
  );
}

function guarded({ repeats, ...props }: Pressable): ComponentProps<"button"> {
  const toggles = props["aria-expanded"] !== undefined || props["aria-pressed"] !== undefined;
  return (repeats ?? toggles) ? props : { ...props, ...once(props) };
}
