import { useCallback, useEffect, useState } from "react";
import type { Reading } from "./useCall";

/** Returns a function that has the reading made again, once the call that is under way has ended. */
export function useRefresh({ loading, reload }: Reading<unknown>): () => void {
  const [stale, setStale] = useState(false);
  useEffect(() => {
    if (!stale || loading) return;
    setStale(false);
    reload();
  }, [stale, loading, reload]);
  return useCallback(() => setStale(true), []);
}
