import { useEffect } from "react";
import { answerSsh, type ComputerId } from "../api/backend";
import { nameOf, useComputer } from "../api/computers";
import { Button } from "../parts/components/Button";
import { Dialog } from "../parts/overlays/Dialog";
import { type DialogProps, showDialog } from "../parts/overlays/dialogs";
import { attempt } from "../parts/refusals/attempt";
import { LinkState } from "./LinkState";
import { useSshQuestion } from "./useSshQuestion";

/** Follows a computer's link until it is connected, and asks what ssh asks on the way. Only the user opens it. */
export function showConnection(id: ComputerId) {
  showDialog((close) => <ConnectionDialog id={id} onClose={close} />);
}

function ConnectionDialog({ id, onClose }: DialogProps & { id: ComputerId }) {
  const computer = useComputer(id);
  const asking = useSshQuestion(computer);
  const isOver = !computer || computer.link.state === "connected";
  useEffect(() => {
    if (isOver) onClose();
  }, [isOver, onClose]);
  if (!computer) return null;

  const { question } = computer;
  const giveUp = question && (
    <Button onClick={() => attempt("Could not cancel", () => answerSsh(id, question.id, null).then(onClose))}>
      Do not connect
    </Button>
  );
  return (
    <Dialog
      title={`Connect to ${nameOf(id)}`}
      size="large"
      closeLabel="Close"
      aside={giveUp}
      confirm={asking?.confirm}
      onClose={onClose}
    >
      {asking?.view}
      <LinkState computer={computer} />
    </Dialog>
  );
}
