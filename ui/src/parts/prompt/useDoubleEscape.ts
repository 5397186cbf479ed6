import { type KeyboardEvent, useRef } from "react";

const WITHIN_MS = 500;

/** Returns a function to show every key to. It tells whether that key was the second of two quick Escapes. */
export function useDoubleEscape(): (event: KeyboardEvent) => boolean {
  const first = useRef<number>(undefined);
  return ({ key, repeat, timeStamp }) => {
    const isEscape = key === "Escape" && !repeat;
    const isSecond = isEscape && first.current !== undefined && timeStamp - first.current <= WITHIN_MS;
    first.current = isEscape && !isSecond ? timeStamp : undefined;
    return isSecond;
  };
}
