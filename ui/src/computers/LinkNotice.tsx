import { create } from "zustand";
import type { ComputerId } from "../api/backend";
import { useComputer } from "../api/computers";
import { useElapsed } from "../parts/lib/useElapsed";
import { showConnection } from "./ConnectionDialog";
import { LinkState } from "./LinkState";

/** A first connection is usually made sooner, and needs no word. */
const SLOW_MS = 600;

/** The notices of another version that the user has waved away, until the next start. */
const useDismissed = create<Record<ComputerId, string | null | undefined>>(() => ({}));

/** The one place in a view that says what is wrong with its computer's link. It never takes the focus. */
export function LinkNotice({ computer: id }: { computer: ComputerId }) {
  const computer = useComputer(id);
  const dismissed = useDismissed((all) => all[id]);
  const slow = useElapsed(SLOW_MS);
  if (!computer) return null;
  const { link, question } = computer;
  if (link.state === "connecting" && !link.problem && !question && !slow) return null;
  const notice = link.state === "connected" ? link.notice : undefined;
  if (notice && notice === dismissed) return null;
  return (
    <LinkState
      computer={computer}
      onAnswer={() => showConnection(id)}
      onDismiss={() => useDismissed.setState({ [id]: notice })}
    />
  );
}
