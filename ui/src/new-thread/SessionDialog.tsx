import { useState } from "react";
import type { ComputerId } from "../api/backend";
import { call } from "../api/calls";
import type { Access, AgentInfo } from "../api/generated";
import { useAction } from "../api/useAction";
import { useCall } from "../api/useCall";
import { Callout } from "../parts/components/Callout";
import { Check } from "../parts/components/Check";
import { Waiting } from "../parts/components/Spinner";
import { formatTime } from "../parts/lib/format";
import { Dialog } from "../parts/overlays/Dialog";
import type { DialogProps } from "../parts/overlays/dialogs";
import { Refusal } from "../parts/refusals/Refusal";
import { withComputer } from "../parts/threads/place";
import { selectNewThread } from "../parts/threads/store";

interface Props extends DialogProps {
  computer: ComputerId;
  info: AgentInfo;
  folder: string;
  access?: Access;
  onOpened: () => void;
}

export function SessionDialog({ computer, info: { agent, name }, folder, access, onOpened, onClose }: Props) {
  const list = useCall("session/list", { computer, agent, folder });
  const [picked, setPicked] = useState<string>();
  const { run, busy, error } = useAction();
  const sessions = list.result?.sessions;
  const sessionId = picked ?? sessions?.[0]?.id;

  async function open() {
    if (!sessionId) return;
    await selectNewThread((await call("session/import", { computer, agent, folder, sessionId, access })).id);
    onClose();
    onOpened();
  }

  return (
    <Dialog
      title="Import a conversation"
      subtitle={withComputer(`${name} in ${folder}`, computer)}
      size="large"
      steady
      locked={busy}
      confirm={{ label: "Import", run: () => run(open), busy, disabled: !sessionId }}
      onClose={onClose}
    >
      <Callout tone="info">
        The thread is a copy of a conversation from your terminal, which stays as it is. Its old turns have no
        checkpoints, so a rewind to one takes back only the conversation.
      </Callout>
      {error && <Refusal error={error} />}
      {list.loading && <Waiting>Looking for conversations…</Waiting>}
      {!list.loading && list.error && <Refusal error={list.error} onRetry={list.reload} />}
      {sessions?.length === 0 && <p role="status">{name} has no conversation in this folder.</p>}
      <div role="radiogroup" aria-label="Conversation" hidden={!sessionId}>
        {sessions?.map(({ id, title, usedAt }) => (
          <Check
            key={id}
            type="radio"
            name="session"
            label={title || "Untitled"}
            description={formatTime(usedAt)}
            checked={id === sessionId}
            onChange={() => setPicked(id)}
          />
        ))}
      </div>
    </Dialog>
  );
}
