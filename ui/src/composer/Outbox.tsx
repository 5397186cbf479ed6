import { useIsConnected } from "../api/computers";
import type { ThreadId } from "../api/generated";
import { computerOf } from "../api/threadIds";
import { Button } from "../parts/components/Button";
import { Callout } from "../parts/components/Callout";
import { isBeingSent, type Outgoing, takeBack, useOutbox } from "../parts/drafts/outbox";
import { useElapsed } from "../parts/lib/useElapsed";
import styles from "./Composer.module.css";

/** Most prompts are answered for sooner, and need no word. */
const SLOW_MS = 700;
const SHOWN_CHARS = 300;

/** The prompts that have left the draft, and that the host has not answered for. */
export function Outbox({ threadId }: { threadId: ThreadId }) {
  const { prompts } = useOutbox();
  return prompts.map((prompt) => prompt.threadId === threadId && <Unanswered key={prompt.promptId} prompt={prompt} />);
}

function Unanswered({ prompt }: { prompt: Outgoing }) {
  const connected = useIsConnected(computerOf(prompt.threadId));
  if (!useElapsed(SLOW_MS) && connected) return null;
  const state = !isBeingSent(prompt)
    ? "This was on its way when the window closed. If it never arrived, it returns to the composer."
    : connected
      ? "Sending…"
      : "Still being sent. It goes again once the link is back, and runs only once.";
  const stop = !connected && (
    <Button
      small
      title="It may have arrived already. Sent again unchanged, it still runs only once"
      onClick={() => takeBack(prompt)}
    >
      Put back in the composer
    </Button>
  );
  return (
    <Callout tone="info" actions={stop}>
      <p role="status">{state}</p>
      <p className={`${styles.outgoing} one-line`} dir="auto">
        {prompt.text.slice(0, SHOWN_CHARS)}
      </p>
    </Callout>
  );
}
