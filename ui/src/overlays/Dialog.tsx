import * as Radix from "@radix-ui/react-dialog";
import { type ReactNode, use, useRef, useState } from "react";
import { Button } from "../components/Button";
import { focusComposer } from "../lib/focus";
import styles from "./Dialog.module.css";
import { Covered, type DialogProps } from "./dialogs";

interface Props extends DialogProps {
  title: string;
  subtitle?: string;
  size?: "small" | "large" | "wide" | "full";
  /** Keeps the height whatever comes in, so that the buttons never move under the pointer. */
  steady?: boolean | "tall";
  /** While true, the action is under way and it is too late to cancel. */
  locked?: boolean;
  /** The confirming button, which Enter presses. Without one the dialog can only be closed. */
  confirm?: { label: string; run: () => void; danger?: boolean; busy?: boolean; disabled?: boolean };
  closeLabel?: string;
  /** Another way on, at the start of the footer. */
  aside?: ReactNode;
  children: ReactNode;
}

export function Dialog(props: Props) {
  const {
    title,
    subtitle,
    size = "small",
    steady,
    locked,
    confirm,
    closeLabel = "Cancel",
    aside,
    onClose,
    children,
  } = props;
  const [opener] = useState(document.activeElement);
  const covered = use(Covered);
  const form = useRef<HTMLFormElement>(null);
  const confirmed = useRef(false);

  function focusField(event: Event) {
    const field = form.current?.querySelector<HTMLElement>("input:checked, [data-initial-focus]");
    if (!field) return;
    event.preventDefault();
    field.focus();
    if (field instanceof HTMLInputElement) field.select();
  }

  // After a cancel, or with a dialog left, the user is where they were. Otherwise their next move is to type.
  function returnFocus(event: Event) {
    event.preventDefault();
    const there = opener instanceof HTMLElement && opener.isConnected && opener !== document.body;
    if (there && (!confirmed.current || opener.closest("[role=dialog]"))) opener.focus();
    else focusComposer();
  }

  return (
    <Radix.Root open onOpenChange={() => locked || onClose()}>
      <Radix.Portal>
        <Radix.Overlay className={styles.scrim} data-covered={covered}>
          <Radix.Content
            className={styles.dialog}
            data-size={size}
            data-steady={steady}
            {...(subtitle ? {} : { "aria-describedby": undefined })}
            onOpenAutoFocus={focusField}
            onCloseAutoFocus={returnFocus}
            // The second half of a double click on the opener lands outside, and must not close it again.
            onInteractOutside={(event) => event.preventDefault()}
          >
            <form
              ref={form}
              onSubmit={(event) => {
                event.preventDefault();
                confirmed.current = true;
                confirm?.run();
              }}
            >
              <header className={styles.header}>
                <Radix.Title>{title}</Radix.Title>
                {subtitle && (
                  <Radix.Description className="one-line" dir="auto">
                    {subtitle}
                  </Radix.Description>
                )}
              </header>
              <div className={styles.body}>{children}</div>
              <footer className={styles.footer}>
                {aside && <div className={styles.aside}>{aside}</div>}
                <Button disabled={locked} onClick={onClose}>
                  {closeLabel}
                </Button>
                {confirm && (
                  <Button
                    type="submit"
                    look={confirm.danger ? "danger" : "primary"}
                    busy={confirm.busy}
                    disabled={confirm.disabled}
                  >
                    {confirm.label}
                  </Button>
                )}
              </footer>
            </form>
          </Radix.Content>
        </Radix.Overlay>
      </Radix.Portal>
    </Radix.Root>
  );
}
