import { useCallback, useEffect, useState } from "react";
import { addressee, call, type Method, type Params, type Result } from "./calls";
import { isLinkError, toApiError } from "./errors";
import type { ApiError } from "./generated";
import { useReconnect } from "./useNotification";

export interface Reading<T> {
  /** The answer for the present parameters. It stays during a reload, as does `error`. */
  result?: T;
  error?: ApiError;
  /** The last good answer, whatever its parameters were. */
  latest?: T;
  loading: boolean;
  reload: () => void;
}

interface Answer<T> {
  question: string;
  round: number;
  latest?: T;
  error?: ApiError;
}

/**
 * Makes a call that only reads, and again whenever its parameters change. A superseded answer is dropped.
 * Null parameters ask nothing. An answer stays while the link is down, and is read again once it is back.
 */
export function useCall<M extends Method>(method: M, params: Params<M> | null): Reading<Result<M>> {
  const question = params && JSON.stringify(params);
  const [round, setRound] = useState(0);
  const [answer, setAnswer] = useState<Answer<Result<M>>>();

  const reload = useCallback(() => setRound((count) => count + 1), []);
  useReconnect(params ? addressee(params) : undefined, reload);

  useEffect(() => {
    if (!question) return setAnswer(undefined);
    let wanted = true;
    call(method, JSON.parse(question)).then(
      (latest) => wanted && setAnswer({ question, round, latest }),
      (thrown) =>
        wanted &&
        setAnswer((old) => {
          const error = toApiError(thrown);
          if (isLinkError(error) && old?.question === question) return { ...old, round };
          return { question, round, latest: old?.latest, error };
        }),
    );
    return () => {
      wanted = false;
    };
  }, [method, question, round]);

  const current = answer?.question === question ? answer : undefined;
  return {
    result: current?.error ? undefined : current?.latest,
    error: current?.error,
    latest: answer?.latest,
    loading: question !== null && current?.round !== round,
    reload,
  };
}
