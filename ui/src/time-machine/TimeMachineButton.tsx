import { History } from "lucide-react";
import { useKeyLabel } from "../actions/bindings";
import type { ThreadSummary } from "../api/generated";
import { Button } from "../components/Button";
import { showTimeMachine } from "./TimeMachine";

export function TimeMachineButton({ thread }: { thread: ThreadSummary }) {
  return (
    <Button
      look="quiet"
      small
      icon={History}
      title={useKeyLabel("back.timeMachine")}
      onClick={() => showTimeMachine(thread)}
    >
      Time Machine
    </Button>
  );
}
