import { createContext, type ReactNode, useEffect } from "react";
import { Boundary } from "../components/Boundary";
import { useDialogs } from "./stack";
import { showToast } from "./toast";

export interface DialogProps {
  onClose: () => void;
}

/** The dialogs that close along with the one above them. */
const handedOver = new Set<number | undefined>();
let shown = 0;

/** Whether another dialog is on top of this one. */
export const Covered = createContext(false);

export function showDialog(render: (close: () => void) => ReactNode) {
  const key = ++shown;
  const below = useDialogs.getState().stack.at(-1)?.key;
  function close() {
    const closing = handedOver.delete(below) ? [key, below] : [key];
    useDialogs.setState(({ stack }) => ({ stack: stack.filter((dialog) => !closing.includes(dialog.key)) }));
  }
  const content = <Boundary fallback={<Undrawable onClose={close} />}>{render(close)}</Boundary>;
  useDialogs.setState(({ stack }) => ({ stack: [...stack, { key, content }] }));
}

/** A malformed answer from one host costs its dialog, and not the window. */
function Undrawable({ onClose }: DialogProps) {
  useEffect(() => {
    onClose();
    showToast({ text: "Respool could not draw that dialog, and closed it. Try opening it again.", plain: true });
  }, [onClose]);
  return null;
}

/** Lets `open` show a dialog that finishes what the top one began. Both close together, unless it is cancelled. */
export function handOver(open: () => void) {
  const top = useDialogs.getState().stack.at(-1)?.key;
  // The next dialog may take a moment to come, and a second press must not open two.
  if (handedOver.has(top)) return;
  handedOver.add(top);
  open();
}

/** The top dialog is being cancelled, so the one below it stays. */
export function handBack() {
  handedOver.delete(useDialogs.getState().stack.at(-2)?.key);
}

export function isDialogOpen(): boolean {
  return useDialogs.getState().stack.length > 0;
}

export function Dialogs() {
  const { stack } = useDialogs();
  return stack.map(({ key, content }, index) => (
    <Covered key={key} value={index < stack.length - 1}>
      {content}
    </Covered>
  ));
}
