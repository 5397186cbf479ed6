import { useEffect, useState } from "react";
import type { GitStep, ThreadId } from "../api/generated";
import { Button } from "../parts/components/Button";
import { Spinner } from "../parts/components/Spinner";
import styles from "./ship.module.css";
import { cancelStep, useSteps } from "./steps";
import { STEPS } from "./words";

/** A step that ends sooner would only make the page jump. */
const QUIET_MS = 400;

/** What git is doing for the thread, and the way to stop it. */
export function StepProgress({ threadId }: { threadId: ThreadId }) {
  const step = useSteps((all) => all[threadId]);
  return step && !step.question && <Progress threadId={threadId} step={step} />;
}

function Progress({ threadId, step }: { threadId: ThreadId; step: GitStep }) {
  const [isLong, setIsLong] = useState(false);
  useEffect(() => {
    const timer = setTimeout(() => setIsLong(true), QUIET_MS);
    return () => clearTimeout(timer);
  }, []);
  if (!isLong) return null;
  return (
    <section className={styles.progress} aria-label="Git’s progress">
      <Spinner />
      <b role="status">{STEPS[step.kind]}</b>
      <span className="one-line" dir="auto" title={step.progress ?? undefined}>
        {step.progress}
      </span>
      <Button small onClick={() => cancelStep(threadId)}>
        Cancel
      </Button>
    </section>
  );
}
