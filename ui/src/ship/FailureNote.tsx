import type { ThreadSummary } from "../api/generated";
import { Button } from "../parts/components/Button";
import { Callout } from "../parts/components/Callout";
import { Refusal } from "../parts/refusals/Refusal";
import { showPull } from "./confirmations";
import { dismissFailure, type Refused, useFailure } from "./failures";

export function FailureNote({ thread, refused }: { thread: ThreadSummary; refused: Refused }) {
  const failure = useFailure(thread.id, refused);
  if (!failure) return null;
  const { error, remark } = failure;
  const dismiss = (
    <Button small onClick={() => dismissFailure(thread.id, refused)}>
      Dismiss
    </Button>
  );
  // A refusal has no buttons for this code.
  if (error.data.code === "linkLost")
    return (
      <Callout tone="warning" urgent actions={dismiss}>
        {error.message} Check the branch before you repeat it.
      </Callout>
    );
  const wayOut = (
    <>
      {error.data.code === "pushRejected" && (
        <Button small onClick={() => showPull(thread)}>
          Pull
        </Button>
      )}
      {dismiss}
    </>
  );
  return <Refusal error={error} remark={remark} wayOut={wayOut} />;
}
