import { Hand } from "lucide-react";
import { type CSSProperties, useEffect, useId, useMemo, useState } from "react";
import type { RequestId, ThreadId } from "../../api/generated";
import { Button } from "../../parts/components/Button";
import { Callout } from "../../parts/components/Callout";
import { Input } from "../../parts/components/Fields";
import { WithCode } from "../../parts/components/WithCode";
import { parseDiff } from "../../parts/diff/parse";
import { spellOutInvisible } from "../../parts/lib/invisible";
import { Refusal } from "../../parts/refusals/Refusal";
import type { ApprovalContent } from "../steps/rows";
import { requestTitle } from "../steps/words";
import { Subject } from "./Answered";
import { Clamp } from "./Clamp";
import styles from "./requests.module.css";
import { useRequest } from "./useRequest";
import { useRoom } from "./useRoom";

interface Props {
  threadId: ThreadId;
  approval: ApprovalContent;
  requestId: RequestId | null;
  part: string;
}

export function Approval({ threadId, approval, requestId, part }: Props) {
  const { detail, format, always, forProject, warning } = approval;
  const { entered: message, enter, answer, isUnread, error, cardProps } = useRequest(threadId, requestId, "");
  // What is asked and the two plain answers come first. A grant is never shown without all that it covers.
  const { room, isTight } = useRoom(cardProps.ref);
  const [unfolded, setUnfolded] = useState(false);
  useEffect(() => {
    if (unfolded) cardProps.ref.current?.scrollIntoView({ block: "end" });
  }, [unfolded, cardProps.ref]);
  const showsGrants = !isTight || unfolded;
  const title = requestTitle(approval.title);
  const subject = <Subject approval={approval} part={part} />;
  const isPlan = format === "plan";
  const lines = useMemo(
    () => (format === "diff" ? parseDiff(detail).flatMap((file) => file.lines) : detail.trimEnd().split("\n")).length,
    [detail, format],
  );

  // The buttons never take the focus: an Enter meant for the composer must not approve anything.
  return (
    <section
      className={styles.request}
      aria-label={title}
      data-tight={isTight}
      style={{ "--room": room && `${room}px` } as CSSProperties}
      {...cardProps}
    >
      <h2 className={styles.title}>
        <Hand />
        {title}
      </h2>
      {warning && <Callout tone="warning">{spellOutInvisible(warning)}</Callout>}
      {isPlan ? subject : <Clamp lines={lines}>{subject}</Clamp>}
      {error && <Refusal error={error} />}
      <form
        className={styles.buttons}
        onSubmit={(event) => {
          event.preventDefault();
          answer({ allow: false, message: message || undefined });
        }}
      >
        <Button look="primary" aria-disabled={isUnread} onClick={() => answer({ allow: true })}>
          {isPlan ? "Approve plan" : always ? "Allow once" : "Allow"}
        </Button>
        <Button type="submit" aria-disabled={isUnread}>
          Deny
        </Button>
        {always && isTight && (
          <Button look="quiet" aria-expanded={unfolded} onClick={() => setUnfolded(!unfolded)}>
            Always allow…
          </Button>
        )}
        <Input
          aria-label="What to do instead"
          placeholder={isPlan ? "Deny, and say what to change…" : "Deny, and say what to do instead…"}
          dir="auto"
          value={message}
          onChange={(event) => enter(event.target.value)}
        />
      </form>
      {always && showsGrants && (
        <Grant
          where="thread"
          covers={always}
          isUnread={isUnread}
          onGrant={() => answer({ allow: true, always: true })}
        />
      )}
      {always && showsGrants && forProject && (
        <Grant
          where="project"
          covers={`Allows ${forProject}, until you remove it in Settings`}
          isUnread={isUnread}
          onGrant={() => answer({ allow: true, always: true, project: true })}
        />
      )}
    </section>
  );
}

interface GrantProps {
  where: "thread" | "project";
  covers: string;
  isUnread: boolean;
  onGrant: () => void;
}

function Grant({ where, covers, isUnread, onGrant }: GrantProps) {
  const id = useId();
  return (
    <div className={styles.grant}>
      <Button small aria-describedby={id} aria-disabled={isUnread} onClick={onGrant}>
        Always allow in this {where}
      </Button>
      <p id={id}>
        <WithCode text={spellOutInvisible(covers)} />
      </p>
    </div>
  );
}
