// What ends when the agent leaves its conversation, as it does for a summary and for /clear.

import { call } from "../api/calls";
import { toApiError } from "../api/errors";
import type { ThreadId, TurnId } from "../api/generated";
import { keepingProcesses, processesOf } from "../parts/processes/store";
import { BackgroundWork } from "../rewind/BackgroundWork";
import type { Background } from "../rewind/background";
import styles from "../rewind/Effects.module.css";

/** Neither has a preview, but each ends just what cutting any turn would. Nothing, if nothing ends. */
export async function foreseeLeaving(threadId: ThreadId, turnId: TurnId): Promise<Background | undefined> {
  const cut = { threadId, turnId, before: true, scope: "conversation", ...keepingProcesses(threadId) } as const;
  try {
    const { ends, processes } = await call("rewind/preview", cut);
    return ends.length > 0 ? { ends, processes: processes?.filter(({ mustEnd }) => mustEnd) } : undefined;
  } catch (thrown) {
    if (toApiError(thrown).data.code !== "subThreadsWorking") throw thrown;
    // That refuses only a rewind. What would end is then not known, so all that might is named.
    const commands = processesOf(threadId).map(({ command }) => `${command} (if it runs inside the agent’s program)`);
    return commands.length > 0 ? { ends: commands } : undefined;
  }
}

export function Ending({ work }: { work: Background }) {
  return (
    <div className={styles.effects}>
      <BackgroundWork plan={work} />
    </div>
  );
}
