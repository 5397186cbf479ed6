import { CircleStop } from "lucide-react";
import { Button } from "../parts/components/Button";
import { Callout } from "../parts/components/Callout";
import type { Option } from "../parts/prompt/options";

const LIST = new Intl.ListFormat("en");

/** Says so if the running turn does not go by what has been chosen since. */
export function RunningTurn({ running, next, onStop }: { running: Option[]; next: Option[]; onStop: () => void }) {
  const differs = (option: Option, others: Option[]) =>
    option.value !== (others.find(({ name }) => name === option.name)?.value ?? "");
  const now = running.filter((option) => differs(option, next));
  const later = next.filter((option) => differs(option, running));
  if (now.length === 0 && later.length === 0) return null;
  const names = (options: Option[]) => LIST.format(options.map(({ shown }) => `“${shown}”`));
  const stop = (
    <Button small icon={CircleStop} onClick={onStop}>
      Stop this turn
    </Button>
  );
  return (
    <Callout tone={now.some(({ name }) => name === "access") ? "warning" : "info"} actions={stop}>
      <p role="status">
        This turn goes on {now.length > 0 ? `with ${names(now)}` : "as it began"}.{" "}
        {later.length > 0 ? names(later) : "Your choice"} {later.length > 1 ? "start" : "starts"} with the next turn.
      </p>
    </Callout>
  );
}
