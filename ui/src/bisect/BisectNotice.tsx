import { ScanSearch, X } from "lucide-react";
import { useIsConnected } from "../api/computers";
import type { Thread } from "../api/generated";
import { computerOf } from "../api/threadIds";
import { Button, IconButton } from "../parts/components/Button";
import { Spinner } from "../parts/components/Spinner";
import styles from "./bisect.module.css";
import { StopButton } from "./StopButton";
import { isUnderWay } from "./states";
import { dismissBisect, useBisect } from "./store";
import { describeFinding, describeProgress, type IsCut, QUESTION, STARTING } from "./words";

/** One line above the composer: how far the thread's bisect is, and then what it found, until that is dismissed. */
export function BisectNotice({ thread: { id, turns }, onShow }: { thread: Thread; onShow: () => void }) {
  const { bisect, starting, refusal } = useBisect(id);
  const isConnected = useIsConnected(computerOf(id));
  if (!bisect && !starting && !refusal) return null;

  // Only the newest turns are at hand.
  const isCut: IsCut = (turnId, number) => number >= (turns[0]?.number ?? 0) && !turns.some(({ id }) => id === turnId);
  const shown = starting || refusal ? undefined : bisect;
  const runs = isUnderWay(shown);

  function news(): string {
    if (!shown) return starting ? STARTING : "The search did not begin";
    if (!runs) return describeFinding(shown, isCut).headline;
    return `${QUESTION} ${describeProgress(shown)}${isConnected ? "" : ", when the link dropped"}`;
  }

  return (
    <section className={styles.notice} aria-label={QUESTION}>
      {(runs || starting) && isConnected ? <Spinner /> : <ScanSearch />}
      <b role="status">{news()}</b>
      <code className="one-line" title={shown?.command}>
        {shown?.command}
      </code>
      <Button small onClick={onShow}>
        Show
      </Button>
      {runs && <StopButton threadId={id} />}
      {!runs && !starting && <IconButton icon={X} label="Dismiss the search" onClick={() => dismissBisect(id)} />}
    </section>
  );
}
