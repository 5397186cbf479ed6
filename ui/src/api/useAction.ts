import { useRef, useState } from "react";
import { toApiError } from "./errors";
import type { ApiError } from "./generated";

/** Tracks something that the user asked for: whether it is under way, and why it was refused. */
export function useAction() {
  const [busy, setBusy] = useState(false);
  const [error, setError] = useState<ApiError>();
  // State would be too late for the second click of a double click.
  const running = useRef(false);

  async function run(action: () => Promise<unknown>) {
    if (running.current) return;
    running.current = true;
    setBusy(true);
    setError(undefined);
    try {
      await action();
    } catch (thrown) {
      setError(toApiError(thrown));
    } finally {
      running.current = false;
      setBusy(false);
    }
  }

  return { run, busy, error, clearError: () => setError(undefined) };
}
