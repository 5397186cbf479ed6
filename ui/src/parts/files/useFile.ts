import { useEffect, useRef, useState } from "react";
import { call } from "../../api/calls";
import { coalesce } from "../../api/coalesce";
import { useConnection } from "../../api/computers";
import { isLinkError, toApiError } from "../../api/errors";
import type { ApiError, Side, ThreadSummary } from "../../api/generated";
import { computerOf } from "../../api/threadIds";
import { useNotification } from "../../api/useNotification";

interface Reading {
  content?: Side;
  error?: ApiError;
}

/**
 * A file as it is now. It is read again when the folder changes and, since ignored files are not watched, every
 * `everyMs` while the window is in view. What was read stays while the link is down.
 */
export function useFile({ id: threadId, folder }: ThreadSummary, path: string, everyMs?: number): Reading {
  const [read, setRead] = useState<Reading & { path: string }>();
  const computer = computerOf(threadId);
  const connection = useConnection(computer);
  const readAgain = useRef<() => void>(undefined);
  useNotification(({ method, params }, from) => {
    if (method === "folder/changed" && from === computer && params.folder === folder) readAgain.current?.();
  });

  useEffect(() => {
    if (connection === undefined) return;
    let wanted = true;
    let known: string | undefined;
    const look = coalesce(async () => {
      if (!wanted) return;
      try {
        const { version, content } = await call("file/read", { threadId, path, known });
        known = version;
        if (wanted && content) setRead({ path, content });
      } catch (thrown) {
        const error = toApiError(thrown);
        if (!wanted || isLinkError(error)) return;
        known = undefined;
        setRead((old) => (old?.path === path && old.error?.message === error.message ? old : { path, error }));
      }
    });
    readAgain.current = look;
    look();
    const timer = everyMs && setInterval(() => document.hidden || look(), everyMs);
    return () => {
      wanted = false;
      clearInterval(timer);
    };
  }, [threadId, path, connection, everyMs]);

  return read?.path === path ? read : {};
}
