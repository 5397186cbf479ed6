import { History } from "lucide-react";
import type { ThreadSummary } from "../api/generated";
import { useKeyLabel } from "../parts/actions/bindings";
import { Button } from "../parts/components/Button";
import { showTimeMachine } from "./TimeMachine";

export function TimeMachineButton({ thread }: { thread: ThreadSummary }) {
  const key = useKeyLabel("back.timeMachine");
  return (
    <Button
      look="quiet"
      small
      icon={History}
      title={key ? `Time Machine (${key})` : "Time Machine"}
      onClick={() => showTimeMachine(thread)}
    >
      Time Machine
    </Button>
  );
}
