import { Hand, type LucideIcon, Shield, ShieldCheck, ShieldX } from "lucide-react";
import { useId, useState } from "react";
import type { ComputerId } from "../../api/backend";
import type { ApprovalState, Item, RequestId } from "../../api/generated";
import { Button } from "../../parts/components/Button";
import { Callout } from "../../parts/components/Callout";
import { Input } from "../../parts/components/Fields";
import { Fold } from "../../parts/components/Fold";
import { WithCode } from "../../parts/components/WithCode";
import { spellOutInvisible } from "../../parts/lib/invisible";
import { Refusal } from "../../parts/refusals/Refusal";
import { Detail } from "../Detail";
import styles from "./requests.module.css";
import { useAnswer } from "./useAnswer";

const OUTCOMES: Record<Exclude<ApprovalState, "pending">, { label: string; Icon: LucideIcon }> = {
  allowed: { label: "Allowed", Icon: ShieldCheck },
  allowedAlways: { label: "Always allowed", Icon: ShieldCheck },
  denied: { label: "Denied", Icon: ShieldX },
  withdrawn: { label: "Not answered", Icon: Shield },
};

interface Props {
  computer: ComputerId;
  approval: Extract<Item, { type: "approval" }>;
  requestId: RequestId | null;
}

export function Approval({ computer, approval: { title, detail, format, always, warning, state }, requestId }: Props) {
  const { answer, error } = useAnswer(computer, requestId);
  const [message, setMessage] = useState("");
  const alwaysId = useId();
  const details = <Detail text={format === "text" ? spellOutInvisible(detail) : detail} format={format} />;
  const isPlan = format === "plan";

  if (state !== "pending") {
    const { label, Icon } = OUTCOMES[state];
    const summary = (
      <>
        <Icon />
        <span className={styles.outcome}>{label}</span>
        <span className="one-line">{title}</span>
      </>
    );
    return (
      <Fold summary={summary}>
        {warning && <p>{warning}</p>}
        {details}
        {state === "allowedAlways" && always}
      </Fold>
    );
  }

  // The buttons never take the focus: an Enter meant for the composer must not approve anything.
  return (
    <section className={styles.request} aria-label={title} aria-live="polite">
      <h2 className={styles.title}>
        <Hand />
        {title}
      </h2>
      {warning && <Callout tone="warning">{spellOutInvisible(warning)}</Callout>}
      {details}
      {error && <Refusal error={error} />}
      <form
        className={styles.buttons}
        onSubmit={(event) => {
          event.preventDefault();
          answer({ allow: false, message: message || undefined });
        }}
      >
        <Button look="primary" onClick={() => answer({ allow: true })}>
          {isPlan ? "Approve plan" : always ? "Allow once" : "Allow"}
        </Button>
        {always && (
          <Button aria-describedby={alwaysId} onClick={() => answer({ allow: true, always: true })}>
            Always allow
          </Button>
        )}
        <Button type="submit">Deny</Button>
        <Input
          aria-label="What to do instead"
          placeholder={isPlan ? "Deny, and say what to change…" : "Deny, and say what to do instead…"}
          dir="auto"
          value={message}
          onChange={(event) => setMessage(event.target.value)}
        />
      </form>
      {always && (
        <p id={alwaysId} className={styles.note}>
          <b>Always allow</b> <WithCode text={always} />
        </p>
      )}
    </section>
  );
}
