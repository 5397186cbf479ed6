import { CircleCheck, Info, X } from "lucide-react";
import { useEffect, useLayoutEffect, useState } from "react";
import { create } from "zustand";
import { Button, IconButton } from "../components/Button";
import { Spinner } from "../components/Spinner";
import { useDialogs } from "./stack";
import styles from "./toast.module.css";

interface Toast {
  text: string;
  /** It tells of something under way, and stays until it is replaced or hidden. */
  busy?: boolean;
  /** It tells of something other than a success. */
  plain?: boolean;
  action?: ToastAction;
  otherAction?: ToastAction;
}

export interface ToastAction {
  label: string;
  run: () => void;
}

const LINGER_MS = 8000;

// One at a time: what an older toast offered to undo may no longer be the latest thing done.
// `over` is the dialog that was on top when it came.
const useToast = create<{ toast?: Toast; over?: number }>(() => ({}));
const useHasDock = create(() => false);

export function showToast(toast: Toast) {
  useToast.setState({ toast, over: useDialogs.getState().stack.at(-1)?.key });
}

export function hideToast() {
  useToast.setState({ toast: undefined });
}

/** Only news of what was done in a dialog may lie over it. */
function useIsOverDialog(): boolean {
  const { over } = useToast();
  return useDialogs(({ stack }) => over !== undefined && stack.at(-1)?.key === over);
}

/** Room of their own for toasts, where they cover nothing. */
export function ToastDock() {
  const { toast } = useToast();
  const isOverDialog = useIsOverDialog();
  useLayoutEffect(() => {
    useHasDock.setState(true);
    return () => useHasDock.setState(false);
  }, []);
  return (
    <div className={styles.dock} role="status" aria-live="polite">
      {toast && !isOverDialog && <ToastView toast={toast} />}
    </div>
  );
}

/** Shows the toasts that no dock does. */
export function Toaster() {
  const { toast } = useToast();
  const [isOverDialog, hasDock] = [useIsOverDialog(), useHasDock()];
  return (
    <div className={styles.floating} data-over-dialog={isOverDialog} role="status" aria-live="polite">
      {toast && (isOverDialog || !hasDock) && <ToastView toast={toast} plainText={isOverDialog} />}
    </div>
  );
}

/** `plainText` leaves the buttons out, since nothing outside a dialog can be pressed. */
function ToastView({ toast, plainText }: { toast: Toast; plainText?: boolean }) {
  const [attended, setAttended] = useState(false);
  useEffect(() => {
    const timer = toast.busy || attended ? undefined : setTimeout(hideToast, LINGER_MS);
    return () => clearTimeout(timer);
  }, [toast, attended]);

  return (
    <div className={styles.toast} onPointerEnter={() => setAttended(true)} onPointerLeave={() => setAttended(false)}>
      {toast.busy ? <Spinner /> : toast.plain ? <Info /> : <CircleCheck />}
      <p>{toast.text}</p>
      {!plainText && (
        <>
          <div className={styles.actions}>
            {[toast.action, toast.otherAction].map(
              (action) =>
                action && (
                  <Button key={action.label} small onClick={action.run}>
                    {action.label}
                  </Button>
                ),
            )}
          </div>
          <IconButton icon={X} label="Dismiss" onClick={hideToast} />
        </>
      )}
    </div>
  );
}
