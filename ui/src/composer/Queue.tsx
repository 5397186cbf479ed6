import { Play, X } from "lucide-react";
import { call } from "../api/backend";
import type { Thread, TurnId } from "../api/generated";
import { Button, IconButton } from "../components/Button";
import { count } from "../lib/format";
import { attempt } from "../refusals/attempt";
import { AGENTS } from "../threads/agents";
import styles from "./Queue.module.css";

export function Queue({ thread: { id: threadId, agent, queue, working } }: { thread: Thread }) {
  if (queue.length === 0) return null;
  const prompts = count(queue.length, "prompt");
  const resume = () => attempt("Could not resume", () => call("queue/resume", { threadId }));
  const remove = (turnId: TurnId) =>
    attempt("Could not remove the prompt", () => call("queue/remove", { threadId, turnId }));

  return (
    <section className={styles.queue} aria-label="Queued prompts">
      <header>
        {working ? `${prompts} queued` : `${prompts} held until you resume or send another`}
        {!working && (
          <Button small icon={Play} onClick={resume}>
            Resume
          </Button>
        )}
      </header>
      <ol className={styles.prompts} data-script={AGENTS[agent].runsScripts}>
        {queue.map(({ turnId, text }) => (
          <li key={turnId}>
            <span className="one-line" title={text}>
              {text}
            </span>
            <IconButton icon={X} label="Remove from the queue" onClick={() => remove(turnId)} />
          </li>
        ))}
      </ol>
    </section>
  );
}
