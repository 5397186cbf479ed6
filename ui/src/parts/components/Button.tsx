import type { LucideIcon } from "lucide-react";
import type { ComponentProps } from "react";
import styles from "./Button.module.css";
import { Spinner } from "./Spinner";

interface Props extends Omit<ComponentProps<"button">, "className"> {
  look?: "plain" | "primary" | "danger" | "quiet" | "link";
  small?: boolean;
  icon?: LucideIcon;
  /** Shows that the click was taken. Not `disabled`, which would drop the keyboard's focus. */
  busy?: boolean;
}

export function Button({ look = "plain", small, icon: Icon, busy, children, ...rest }: Props) {
  return (
    <button type="button" className={styles.button} data-look={look} data-small={small} aria-busy={busy} {...rest}>
      {busy ? <Spinner /> : Icon && <Icon />}
      {children}
    </button>
  );
}

export function IconButton({
  icon: Icon,
  label,
  ...rest
}: ComponentProps<"button"> & { icon: LucideIcon; label: string }) {
  return (
    <button type="button" className={styles.icon} aria-label={label} title={label} {...rest}>
      <Icon />
    </button>
  );
}
