import { useEffect, useLayoutEffect, useRef } from "react";
import { isLinkError } from "../api/errors";
import type { Process } from "../api/generated";
import { useCall } from "../api/useCall";
import { Waiting } from "../parts/components/Spinner";
import { Refusal } from "../parts/refusals/Refusal";
import { Coloured } from "../transcript/output/Coloured";
import styles from "./processes.module.css";

/** No notification tells of a process's output. */
const PAUSE_MS = 1000;
const NEAR_END_PX = 8;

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

/** Stays at the last line, unless the user has scrolled up. */
function Tail({ text }: { text: string }) {
  const view = useRef<HTMLPreElement>(null);
  const isAtEnd = useRef(true);
  useLayoutEffect(() => {
    if (text && view.current && isAtEnd.current) view.current.scrollTop = view.current.scrollHeight;
  }, [text]);
  return (
    <pre
      ref={view}
      className={styles.output}
      // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, which the keyboard must be able to do
      tabIndex={0}
      onScroll={({ currentTarget: { scrollHeight, scrollTop, clientHeight } }) => {
        isAtEnd.current = scrollHeight - scrollTop - clientHeight < NEAR_END_PX;
      }}
    >
      <Coloured text={text} />
    </pre>
  );
}
