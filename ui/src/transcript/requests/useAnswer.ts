import { call } from "../../api/backend";
import type { RequestAnswerParams, RequestId } from "../../api/generated";
import { useAction } from "../../api/useAction";

export function useAnswer(requestId: RequestId | null) {
  const { run, error } = useAction();
  function answer(given: Omit<RequestAnswerParams, "requestId">) {
    if (requestId) run(() => call("request/answer", { requestId, ...given }));
  }
  return { answer, error };
}
