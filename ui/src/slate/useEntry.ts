import { useRef, useState } from "react";
import { call } from "../api/calls";
import { toApiError } from "../api/errors";
import type { ApiError } from "../api/generated";
import { useLiveSlate } from "./live";

/** A value that the user can change. What they enter shows at once, and until a read of the slate has it too. */
export function useEntry<T extends string | boolean>(stored: T | undefined, send: (value: T) => Promise<unknown>) {
  const { inOrder, refresh } = useLiveSlate();
  const [entered, setEntered] = useState<{ value: T }>();
  const [refused, setRefused] = useState<{ value: T; error: ApiError }>();
  const unsent = useRef<T>(undefined);

  // Of the keys typed while one call is under way, the next call takes all.
  async function sendNewest() {
    const value = unsent.current;
    if (value === undefined) return;
    unsent.current = undefined;
    try {
      await send(value);
      setRefused(undefined);
    } catch (thrown) {
      setRefused({ value, error: toApiError(thrown) });
    }
  }

  async function enter(value: T) {
    const entry = { value };
    setEntered(entry);
    unsent.current = value;
    await inOrder(sendNewest);
    await refresh();
    setEntered((newest) => (newest === entry ? undefined : newest));
  }

  return { value: entered ? entered.value : stored, enter, error: refused?.error, refused: refused?.value };
}

/** A tick or a choice. If it cannot be sent, the control shows what the host has. */
export function usePick<T extends string | boolean>(id: string, stored: T | undefined, item?: string) {
  const { threadId } = useLiveSlate();
  return useEntry(stored, (value) => call("slate/input", { threadId, id, item, value }));
}
