import { useCallback, useEffect, useState } from "react";
import { call, type Method, type Params, type Result } from "./backend";
import { toApiError } from "./errors";
import type { ApiError } from "./generated";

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
 * Null parameters ask nothing.
 */
export function useCall<M extends Method>(method: M, params: Params<M> | null): Reading<Result<M>> {
  const question = params && JSON.stringify(params);
  const [round, setRound] = useState(0);
  const [answer, setAnswer] = useState<Answer<Result<M>>>();

  useEffect(() => {
    if (!question) return setAnswer(undefined);
    let wanted = true;
    call(method, JSON.parse(question)).then(
      (latest) => wanted && setAnswer({ question, round, latest }),
      (thrown) => wanted && setAnswer((old) => ({ question, round, latest: old?.latest, error: toApiError(thrown) })),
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
    reload: useCallback(() => setRound((count) => count + 1), []),
  };
}
