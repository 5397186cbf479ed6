import * as Radix from "@radix-ui/react-dialog";
import { createContext, type ReactNode, use, useEffect, useRef, useState } from "react";
import { Button } from "../components/Button";
import { focusComposer } from "../lib/focus";
import styles from "./Dialog.module.css";
import { Covered, type DialogProps, handBack } from "./dialogs";
import { spendEnter, stopHeldEnter } from "./heldEnter";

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
  /** Shows the children alone, with the title only for screen readers. A click outside closes it. */
  bare?: boolean;
  /** Takes Escape, which would otherwise close the dialog. */
  onEscape?: () => void;
  /** Called once the dialog is gone and the focus is back. */
  onGone?: () => void;
  children: ReactNode;
}

/** Lets what is in a dialog turn its confirming button off, and on again. Absent outside a dialog. */
export const BlockConfirm = createContext<((blocked: boolean) => void) | undefined>(undefined);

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
    bare,
    onEscape,
    onGone,
    onClose,
    children,
  } = props;
  const [opener] = useState(document.activeElement);
  const covered = use(Covered);
  const form = useRef<HTMLFormElement>(null);
  const confirmed = useRef(false);
  const [blocked, setBlocked] = useState(false);
  // Over a slow link it opens before its choices are known. They get the focus then, unless the user has moved it.
  const awaitsChoice = useRef(false);
  useEffect(() => {
    const hasFocus = awaitsChoice.current && form.current?.contains(document.activeElement);
    const choice = hasFocus && form.current?.querySelector<HTMLElement>("input[type=radio]:checked");
    if (!choice) return;
    awaitsChoice.current = false;
    choice.focus();
  });

  // Radix does this too, but misses a control that goes in the first render after a dialog above has closed.
  const lastFocused = useRef<Element>(undefined);
  useEffect(() => {
    if (covered || lastFocused.current?.isConnected !== false || document.activeElement !== document.body) return;
    form.current?.closest<HTMLElement>("[role=dialog]")?.focus();
  });

  function keepFocus() {
    awaitsChoice.current = false;
  }

  function focusField(event: Event) {
    const field = form.current?.querySelector<HTMLElement>("input:checked, [data-initial-focus]");
    awaitsChoice.current = !field;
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
    else if (!document.activeElement?.closest("[role=dialog]")) {
      // What opened it may have gone from the dialog below.
      const below = [...document.querySelectorAll<HTMLElement>("[role=dialog]")].at(-1);
      if (below) below.focus();
      else focusComposer();
    }
    onGone?.();
  }

  function cancel() {
    if (locked) return;
    confirmed.current = false;
    handBack();
    onClose();
  }

  return (
    <Radix.Root open onOpenChange={cancel}>
      <Radix.Portal>
        <Radix.Overlay className={styles.scrim} data-covered={covered}>
          <Radix.Content
            className={styles.dialog}
            data-size={size}
            data-steady={steady}
            data-bare={bare}
            {...(subtitle ? {} : { "aria-describedby": undefined })}
            onFocus={({ target }) => {
              lastFocused.current = target;
            }}
            onOpenAutoFocus={focusField}
            onCloseAutoFocus={returnFocus}
            // The second half of a double click on the opener lands outside, and must not close it again.
            onInteractOutside={(event) => bare || event.preventDefault()}
            onEscapeKeyDown={(event) => {
              if (onEscape) event.preventDefault();
              onEscape?.();
            }}
          >
            <form
              ref={form}
              // The Enter that opened the dialog must not confirm it too.
              onKeyDownCapture={stopHeldEnter}
              onKeyDown={({ key }) => key === "Enter" || keepFocus()}
              onPointerDown={keepFocus}
              onSubmit={(event) => {
                event.preventDefault();
                spendEnter();
                if (blocked) return;
                confirmed.current = true;
                confirm?.run();
              }}
            >
              <div className={bare ? "unseen" : styles.header}>
                <Radix.Title>{title}</Radix.Title>
                {subtitle && (
                  <Radix.Description className="one-line" dir="auto">
                    {subtitle}
                  </Radix.Description>
                )}
              </div>
              <div className={styles.body}>
                <BlockConfirm value={setBlocked}>{children}</BlockConfirm>
              </div>
              {!bare && (
                <div className={styles.footer}>
                  {aside && <div className={styles.aside}>{aside}</div>}
                  <Button disabled={locked} onClick={cancel}>
                    {blocked ? "Close" : closeLabel}
                  </Button>
                  {confirm && (
                    <Button
                      type="submit"
                      look={confirm.danger ? "danger" : "primary"}
                      busy={confirm.busy}
                      disabled={confirm.disabled || blocked}
                    >
                      {confirm.label}
                    </Button>
                  )}
                </div>
              )}
            </form>
          </Radix.Content>
        </Radix.Overlay>
      </Radix.Portal>
    </Radix.Root>
  );
}
