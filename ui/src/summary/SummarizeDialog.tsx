import { useEffect, useRef, useState } from "react";
import { call } from "../api/calls";
import type { HistoryTurn, Part, ThreadSummary } from "../api/generated";
import { useAction } from "../api/useAction";
import { Field } from "../parts/components/Fields";
import { Waiting } from "../parts/components/Spinner";
import { useKept } from "../parts/drafts/kept";
import { returnPrompt } from "../parts/drafts/returnPrompt";
import { Dialog } from "../parts/overlays/Dialog";
import { type DialogProps, showDialog } from "../parts/overlays/dialogs";
import { offerRestarts } from "../parts/processes/restarts";
import { keepingProcesses } from "../parts/processes/store";
import { attempt } from "../parts/refusals/attempt";
import { Refusal } from "../parts/refusals/Refusal";
import { readTurn } from "../parts/threads/readTurn";
import type { Background } from "../rewind/background";
import { announceReversible } from "./clear";
import { Ending, foreseeLeaving } from "./leaving";

const TITLES: Record<Part, string> = { fromHere: "Summarize from here", upToHere: "Summarize up to here" };

export function showSummarize(thread: ThreadSummary, turn: HistoryTurn, part: Part) {
  showDialog((close) => <SummarizeDialog thread={thread} turn={turn} part={part} onClose={close} />);
}

interface Props extends DialogProps {
  thread: ThreadSummary;
  turn: HistoryTurn;
  part: Part;
}

function SummarizeDialog({ thread, turn, part, onClose }: Props) {
  const threadId = thread.id;
  const [instructions, setInstructions, forgetInstructions] = useKept(`${threadId} summary`, "");
  const { run, busy, error } = useAction();
  const cancelled = useRef(false);
  const [work, setWork] = useState<Background>();
  const [isUnseen, setUnseen] = useState(false);
  useEffect(() => {
    // Confirming looks again, and tells of a failure.
    foreseeLeaving(threadId, turn.id).then(setWork, console.warn);
  }, [threadId, turn.id]);

  async function summarize() {
    const params = { threadId, turnId: turn.id, part, instructions: instructions.trim() || undefined };
    const ending = await foreseeLeaving(threadId, turn.id);
    const isNews = Boolean(ending?.ends.some((one) => !work?.ends.includes(one)));
    setWork(ending);
    setUnseen(isNews);
    if (isNews) return;
    // Read first, so that nothing is left to fail once the summary is made.
    const images = (part === "fromHere" && (await readTurn(threadId, turn.id))?.images) || [];
    if (cancelled.current) return;
    const { prompt } = await call("thread/summarize", { ...params, ...keepingProcesses(threadId) });
    offerRestarts(threadId, ending?.processes);
    if (typeof prompt === "string") returnPrompt(threadId, { turnId: turn.id, text: prompt, images });
    forgetInstructions();
    onClose();
    announceReversible(thread, "The model now gets the summary in place of those turns.");
  }

  function cancel() {
    cancelled.current = true;
    if (busy) attempt("Could not give the summary up", () => call("turn/stop", { threadId }));
    onClose();
  }

  return (
    <Dialog
      title={TITLES[part]}
      subtitle={turn.preview}
      size="large"
      confirm={{ label: "Summarize", run: () => run(summarize), busy }}
      onClose={cancel}
    >
      <p>
        {part === "fromHere"
          ? `The model gets a summary in place of turn ${turn.number} and all after it, and this prompt returns to the composer.`
          : `The model gets a summary in place of the turns before turn ${turn.number}, and the rest as they are.`}{" "}
        The files stay, the turns can still be read, and Bring back turns reverses it.
      </p>
      <Field
        label="Instructions (optional)"
        placeholder="What the summary should keep or leave out"
        dir="auto"
        data-initial-focus
        readOnly={busy}
        value={instructions}
        onChange={(event) => setInstructions(event.target.value)}
      />
      {work && <Ending work={work} />}
      {isUnseen && (
        <p role="alert">Nothing was summarized yet, since that would end the work above. Press Summarize to go on.</p>
      )}
      {busy && <Waiting>The agent is writing the summary…</Waiting>}
      {error && <Refusal error={error} />}
    </Dialog>
  );
}
