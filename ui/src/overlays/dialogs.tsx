import { createContext, type ReactNode } from "react";
import { create } from "zustand";

export interface DialogProps {
  onClose: () => void;
}

// A stack, because a refusal can arrive while another dialog is open.
const useDialogs = create<{ stack: { key: number; content: ReactNode }[] }>(() => ({ stack: [] }));
let shown = 0;

/** Whether another dialog is on top of this one. */
export const Covered = createContext(false);

export function showDialog(render: (close: () => void) => ReactNode) {
  const key = ++shown;
  const close = () => useDialogs.setState(({ stack }) => ({ stack: stack.filter((dialog) => dialog.key !== key) }));
  useDialogs.setState(({ stack }) => ({ stack: [...stack, { key, content: render(close) }] }));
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
