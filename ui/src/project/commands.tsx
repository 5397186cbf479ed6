// Starting the commands of respool.toml, each after its approval.

import { call } from "../api/calls";
import type { Doubt, Project, ProjectCommand, Terminal, ThreadSummary } from "../api/generated";
import { computerOf } from "../api/threadIds";
import { showDialog } from "../parts/overlays/dialogs";
import { attempt } from "../parts/refusals/attempt";
import { showTerminal } from "../parts/terminals/store";
import { ApproveCommandDialog } from "./ApproveCommandDialog";

/** `approve` is the text that the user has just read. */
type Start = (approve?: string) => Promise<void>;

/** With `running`, that terminal makes way for it, but only once the command is approved. */
export function runCommand({ id: threadId }: ThreadSummary, name: string, running?: Terminal) {
  return attempt(`Could not run ${name}`, async () => {
    const project = await call("project/read", { threadId });
    const command = project.run.find((each) => each.name === name);
    await startOrAsk(project, command, async (approve) => {
      if (running && command) await call("terminal/close", { computer: computerOf(threadId), terminalId: running.id });
      showTerminal(threadId, (await call("project/run", { threadId, name, approve })).terminalId);
    });
  });
}

export function runSetup(thread: ThreadSummary) {
  return attempt("Could not run the setup", async () => {
    const project = await call("project/read", { threadId: thread.id });
    const doubt = thread.setup?.asksEachTime ?? thread.worktree?.doubt;
    await startOrAsk(project, project.setup, (approve) => startSetup(thread, approve), doubt);
  });
}

export async function startSetup({ id: threadId }: ThreadSummary, approve?: string) {
  showTerminal(threadId, (await call("worktree/setUp", { threadId, approve })).terminalId);
}

/** A command that is gone is started too, for the host's refusal says why it is. */
async function startOrAsk(
  project: Project,
  command: ProjectCommand | null | undefined,
  start: Start,
  doubt?: Doubt | null,
) {
  if (!command || (command.approved && !doubt)) return start();
  showDialog((close) => (
    <ApproveCommandDialog path={project.path} command={command} doubt={doubt} start={start} onClose={close} />
  ));
}
