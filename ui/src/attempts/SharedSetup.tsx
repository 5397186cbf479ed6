import { call } from "../api/calls";
import type { ThreadSummary } from "../api/generated";
import { useAction } from "../api/useAction";
import { Button } from "../parts/components/Button";
import { Callout } from "../parts/components/Callout";
import { count } from "../parts/lib/format";
import { showDialog } from "../parts/overlays/dialogs";
import { Refusal } from "../parts/refusals/Refusal";
import { summaryOf } from "../parts/threads/store";
import { ApproveCommandDialog } from "../project/ApproveCommandDialog";

/** Asks once for the setup of all the attempts that wait for it. */
export function SharedSetup({ threads }: { threads: ThreadSummary[] }) {
  const { run, error } = useAction();
  const asking = threads.filter(asks);
  const [first] = asking;
  if (!first) return null;

  /** One that is refused does not hold the others up, and a second try leaves out those that have begun. */
  async function inEach(act: (threadId: string) => Promise<unknown>) {
    const calls = asking.filter(({ id }) => asks(summaryOf(id))).map(({ id }) => act(id));
    await Promise.allSettled(calls);
    await Promise.all(calls);
  }

  const read = async () => {
    const { path, setup } = await call("project/read", { threadId: first.id });
    const start = (approve?: string) => inEach((threadId) => call("worktree/setUp", { threadId, approve }));
    // The host's refusal says why the command is gone.
    if (!setup) return start();
    const command = { ...setup, name: `The setup, in ${count(asking.length, "worktree")}` };
    const doubt = first.setup?.asksEachTime;
    showDialog((close) => <ApproveCommandDialog {...{ path, command, doubt, start }} onClose={close} />);
  };
  const skip = () => inEach((threadId) => call("worktree/skipSetup", { threadId }));

  const actions = (
    <>
      <Button small look="primary" onClick={() => run(read)}>
        Read it and run…
      </Button>
      <Button small onClick={() => run(skip)}>
        Skip
      </Button>
    </>
  );
  return (
    <>
      <Callout tone="warning" urgent actions={actions}>
        <b>Set up {asking.length === 1 ? "the worktree" : `the ${asking.length} worktrees`}?</b> The prompt waits until
        you run or skip the setup of respool.toml.
      </Callout>
      {error && <Refusal error={error} />}
    </>
  );
}

function asks(thread: ThreadSummary | undefined): boolean {
  return thread?.setup?.state === "asks";
}
