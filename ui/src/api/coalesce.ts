/**
 * Runs `task` one at a time, so that its answers cannot overtake each other. However many requests come during a run,
 * they share one further run. A request resolves once a run that began after it has ended.
 */
export function coalesce(task: () => Promise<void>): () => Promise<void> {
  let previous: Promise<unknown> = Promise.resolve();
  let waiting: Promise<void> | undefined;
  return () => {
    if (!waiting) {
      waiting = previous.then(() => {
        waiting = undefined;
        return task();
      });
      previous = Promise.allSettled([waiting]);
    }
    return waiting;
  };
}
