import { useEffect, useState } from "react";

/** Whether the component has been shown for this long. It keeps a brief wait from flashing a placeholder. */
export function useElapsed(milliseconds: number): boolean {
  const [elapsed, setElapsed] = useState(false);
  useEffect(() => {
    const timer = setTimeout(setElapsed, milliseconds, true);
    return () => clearTimeout(timer);
  }, [milliseconds]);
  return elapsed;
}
