import { CircleCheck, Info, X } from "lucide-react";
import { useEffect, useState } from "react";
import { create } from "zustand";
import { Button, IconButton } from "../components/Button";
import { Spinner } from "../components/Spinner";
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
const useToast = create<{ toast?: Toast }>(() => ({}));

export function showToast(toast: Toast) {
  useToast.setState({ toast });
}

export function hideToast() {
  useToast.setState({ toast: undefined });
}

export function Toaster() {
  const { toast } = useToast();
  return (
    <div className={styles.corner} role="status" aria-live="polite">
      {toast && <ToastView toast={toast} />}
    </div>
  );
}

function ToastView({ toast }: { toast: Toast }) {
  const [attended, setAttended] = useState(false);
  useEffect(() => {
    const timer = toast.busy || attended ? undefined : setTimeout(hideToast, LINGER_MS);
    return () => clearTimeout(timer);
  }, [toast, attended]);

  return (
    <div className={styles.toast} onPointerEnter={() => setAttended(true)} onPointerLeave={() => setAttended(false)}>
      {toast.busy ? <Spinner /> : toast.plain ? <Info /> : <CircleCheck />}
      <p>{toast.text}</p>
      {[toast.action, toast.otherAction].map(
        (action) =>
          action && (
            <Button key={action.label} small onClick={action.run}>
              {action.label}
            </Button>
          ),
      )}
      <IconButton icon={X} label="Dismiss" onClick={hideToast} />
    </div>
  );
}
