import { remembered } from "../lib/remembered";

export type PaneName = "sidebar" | "changes" | "slate";

/** In pixels. Nothing for a pane that has its usual width. */
export const usePaneWidths = remembered<Partial<Record<PaneName, number>>>("pane-widths", {});
