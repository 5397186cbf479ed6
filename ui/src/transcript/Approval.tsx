import { Hand, Shield, ShieldCheck, ShieldX } from "lucide-react";
import { call } from "../api/backend";
import type { Item, RequestId } from "../api/generated";
import { useAction } from "../api/useAction";
import { Button } from "../components/Button";
import { Fold } from "../components/Fold";
import { Refusal } from "../refusals/Refusal";
import styles from "./items.module.css";

const ANSWERS = {
  allowed: { label: "Allowed", Icon: ShieldCheck },
  denied: { label: "Denied", Icon: ShieldX },
  withdrawn: { label: "Not answered", Icon: Shield },
};

interface Props {
  approval: Extract<Item, { type: "approval" }>;
  requestId: RequestId | null;
}

export function Approval({ approval: { title, detail, state }, requestId }: Props) {
  const { run, error } = useAction();
  const details = detail && <pre className={styles.detail}>{detail}</pre>;

  if (state !== "pending") {
    const { label, Icon } = ANSWERS[state];
    const summary = (
      <>
        <Icon />
        <span className={styles.toolName}>{label}</span>
        <span className="one-line">{title}</span>
      </>
    );
    return <Fold summary={summary}>{details}</Fold>;
  }

  // The buttons never take the focus: an Enter meant for the composer must not approve anything.
  const answer = (allow: boolean) => requestId && run(() => call("request/answer", { requestId, allow }));
  return (
    <section className={styles.approval} aria-label={title} aria-live="polite">
      <h3>
        <Hand />
        {title}
      </h3>
      {details}
      {error && <Refusal error={error} />}
      <div className={styles.answers}>
        <Button look="primary" onClick={() => answer(true)}>
          Allow
        </Button>
        <Button onClick={() => answer(false)}>Deny</Button>
      </div>
    </section>
  );
}
