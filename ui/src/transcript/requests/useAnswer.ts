import type { ComputerId } from "../../api/backend";
import { call } from "../../api/calls";
import type { RequestAnswerParams, RequestId } from "../../api/generated";
import { useAction } from "../../api/useAction";
import { useReconnect } from "../../api/useNotification";

export function useAnswer(computer: ComputerId, requestId: RequestId | null) {
  const { run, error, clearError } = useAction();
  useReconnect(computer, clearError);
  function answer(given: Omit<RequestAnswerParams, "requestId">) {
    if (requestId) run(() => call("request/answer", { computer, requestId, ...given }));
  }
  // Another window answered first, or the turn ended. Either way the request is about to close.
  return { answer, error: error?.data.code === "notFound" ? undefined : error };
}
