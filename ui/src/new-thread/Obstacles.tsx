import type { ComputerId } from "../api/backend";
import { useIsConnected } from "../api/computers";
import type { ApiError } from "../api/generated";
import { LinkNotice } from "../computers/LinkNotice";
import { refreshAgents } from "../parts/agents/store";
import { Callout } from "../parts/components/Callout";
import { WithCode } from "../parts/components/WithCode";
import { Refusal } from "../parts/refusals/Refusal";

interface Props {
  computer: ComputerId;
  obstacle: string | undefined;
  /** Why the computer's agents are not known. */
  unlisted: ApiError | undefined;
  /** The refusal of the last try. */
  error: ApiError | undefined;
}

/** All that keeps a thread from being made, for the end of a dialog. */
export function Obstacles({ computer, obstacle, unlisted, error }: Props) {
  const connected = useIsConnected(computer);
  return (
    <>
      {!connected && <LinkNotice computer={computer} />}
      {unlisted && <Refusal error={unlisted} onRetry={() => refreshAgents(computer)} />}
      {obstacle && (
        <div ref={reveal}>
          <Callout tone="warning">
            <WithCode text={obstacle} />
          </Callout>
        </div>
      )}
      {error && (
        <div ref={reveal}>
          <Refusal error={error} />
        </div>
      )}
    </>
  );
}

/** In a small window the end of the dialog is out of sight. */
function reveal(element: HTMLElement | null) {
  element?.scrollIntoView({ block: "nearest" });
}
