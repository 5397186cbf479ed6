import { useEffect, useEffectEvent, useState } from "react";
import { toApiError } from "../api/errors";
import type { ApiError, Terminal, TerminalId, ThreadId } from "../api/generated";
import type { Session } from "./Session";
import { sessionOf } from "./sessions";

interface Loaded {
  id?: TerminalId;
  session?: Session;
  error?: ApiError;
}

/** Nothing until it has been loaded. */
export function useSession(threadId: ThreadId, terminal: Terminal | undefined): Loaded {
  const [loaded, setLoaded] = useState<Loaded>({});
  const id = terminal?.id;
  const load = useEffectEvent(() => terminal && sessionOf(threadId, terminal));
  useEffect(() => {
    let wanted = true;
    load()?.then(
      (session) => wanted && setLoaded({ id, session }),
      (thrown) => wanted && setLoaded({ id, error: toApiError(thrown) }),
    );
    return () => {
      wanted = false;
    };
  }, [id]);
  return loaded.id === id ? loaded : {};
}
