import type { ReactNode } from "react";
import { create } from "zustand";

/** The open dialogs. A stack, because a refusal can arrive while another dialog is open. */
export const useDialogs = create<{ stack: { key: number; content: ReactNode }[] }>(() => ({ stack: [] }));
