import type { CSSProperties } from "react";

/** Deeper threads are indented no further, or their titles would have no room. */
const MAX_INDENT = 4;

export function indentBy(depth: number): CSSProperties {
  return { "--depth": Math.min(depth, MAX_INDENT) } as CSSProperties;
}
