import { useState } from "react";
import { call } from "../api/calls";
import type { AgentKind, HistoryTurn, ThreadSummary } from "../api/generated";
import { computerOf } from "../api/threadIds";
import { useAction } from "../api/useAction";
import { AGENTS } from "../parts/agents/kinds";
import { useAgents } from "../parts/agents/store";
import { Radios } from "../parts/components/Fields";
import { sentence } from "../parts/lib/sentence";
import { Dialog } from "../parts/overlays/Dialog";
import { type DialogProps, showDialog } from "../parts/overlays/dialogs";
import { showToast } from "../parts/overlays/toast";
import { Refusal } from "../parts/refusals/Refusal";
import { StopCall } from "../parts/refusals/StopCall";
import { findTurn } from "../parts/threads/findTurn";
import { placeOfThread } from "../parts/threads/place";
import { selectNewThread } from "../parts/threads/store";
import { useBases, withSetup } from "../project/newWorktree";

export type ForkPoint = Pick<HistoryTurn, "id" | "number" | "after" | "preview">;

export const NO_CHECKPOINT = "This reply kept no checkpoint of the files.";
const USAGE = "Usage: /branch forks the thread from its latest reply, and /branch 3 from that of turn 3.";

export async function branchCommand(thread: ThreadSummary, argument: string) {
  showFork(thread, await findTurn(thread.id, argument, USAGE));
}

export function showFork(thread: ThreadSummary, turn: ForkPoint) {
  showDialog((close) => <ForkDialog thread={thread} turn={turn} onClose={close} />);
}

function ForkDialog({ thread, turn, onClose }: DialogProps & { thread: ThreadSummary; turn: ForkPoint }) {
  const [picked, setPlace] = useState<"folder" | "worktree">("folder");
  const problem = useBases(placeOfThread(thread))?.problem;
  const place = problem ? "folder" : picked;
  const [agent, setAgent] = useState(thread.agent);
  const { agents = [] } = useAgents(computerOf(thread.id));
  const { run, busy, error } = useAction();

  const usable = new Set([thread.agent, ...agents.flatMap((info) => (info.problem ? [] : [info.agent]))]);

  async function fork() {
    const made = await call("thread/fork", {
      threadId: thread.id,
      turnId: turn.id,
      worktree: place === "worktree",
      agent,
      ...(place === "worktree" && withSetup(computerOf(thread.id))),
    });
    await selectNewThread(made.id);
    onClose();
    const where = made.worktree && place === "worktree" ? `, on the branch ${made.worktree.branch}` : "";
    showToast({ text: `Forked from turn ${turn.number}${where}.` });
  }

  return (
    <Dialog
      title={`Fork from turn ${turn.number}`}
      subtitle={turn.preview}
      size="large"
      locked={busy}
      aside={busy && place === "worktree" && <StopCall threadId={thread.id} />}
      confirm={{ label: "Fork", run: () => run(fork), busy }}
      onClose={onClose}
    >
      <p>A new thread gets the turns, slate and checkpoints up to this reply. This thread stays as it is.</p>
      <Radios
        label="Where it runs"
        value={place}
        onChange={setPlace}
        options={[
          { value: "folder", label: "Same folder", description: "No file moves, and both threads share the files." },
          {
            value: "worktree",
            label: "New git worktree",
            description: "A folder and a branch of its own, with the files as they were at this reply.",
            unavailable: problem ? sentence(problem) : turn.after ? undefined : NO_CHECKPOINT,
          },
        ]}
      />
      {usable.size > 1 && (
        <Radios
          label="Agent"
          value={agent}
          onChange={setAgent}
          options={[...usable].map((value) => ({
            value,
            label: AGENTS[value].name,
            description: whatItKnows(value, thread.agent),
          }))}
        />
      )}
      {error && <Refusal error={error} />}
    </Dialog>
  );
}

function whatItKnows(agent: AgentKind, original: AgentKind): string {
  if (agent === original) return "The same as this thread.";
  return AGENTS[agent].runsScripts
    ? "Shows the turns, and runs none of them."
    : "Starts afresh, with the turns retold as text.";
}
