import { useEffect } from "react";
import { isLinkError } from "../api/errors";
import type { Process } from "../api/generated";
import { useCall } from "../api/useCall";
import { Waiting } from "../parts/components/Spinner";
import { Tail } from "../parts/output/Tail";
import { Refusal } from "../parts/refusals/Refusal";

/** No notification tells of a process's output. */
const PAUSE_MS = 1000;

/** The end of what a process has printed. While it `follows`, it is read again and again. */
export function ProcessOutput({ process: { id, threadId }, follows }: { process: Process; follows: boolean }) {
  const { latest, error, loading, reload } = useCall("process/read", { threadId, processId: id });
  useEffect(() => {
    const timer = follows && !loading ? setTimeout(reload, PAUSE_MS) : undefined;
    return () => clearTimeout(timer);
  }, [follows, loading, reload]);

  // Its row tells of its end, and the link's notice of the link.
  if (error && error.data.code !== "notFound" && !isLinkError(error)) return <Refusal error={error} />;
  if (!latest) return error ? null : <Waiting>Reading its output…</Waiting>;
  if (latest.text === null) return <p>Its output goes where Respool cannot read it.</p>;
  return latest.text ? <Tail text={latest.styled ?? latest.text} /> : <p>It has printed nothing.</p>;
}
