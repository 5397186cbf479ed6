import { remembered } from "../lib/remembered";

export type PaneName = "sidebar" | "changes" | "slate" | "terminals";

/** In pixels, and for the terminals their height. Nothing for a pane that has its usual size. */
export const usePaneWidths = remembered<Partial<Record<PaneName, number>>>("pane-widths", {});
