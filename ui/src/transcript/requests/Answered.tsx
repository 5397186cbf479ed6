// What is left of an approval once it waits no more.

import { type LucideIcon, Shield, ShieldCheck, ShieldX } from "lucide-react";
import type { ApprovalState } from "../../api/generated";
import { Fold } from "../../parts/components/Fold";
import { WithCode } from "../../parts/components/WithCode";
import { capitalize } from "../../parts/lib/format";
import { spellOutInvisible } from "../../parts/lib/invisible";
import { Detail } from "../Detail";
import { useFoundIn } from "../found";
import type { PlacedItem } from "../output/useWholeItem";
import { Whole } from "../output/Whole";
import type { ApprovalContent } from "../steps/rows";
import { requestTitle } from "../steps/words";
import styles from "./requests.module.css";

const OUTCOMES: Record<ApprovalState, { label: string; Icon: LucideIcon }> = {
  pending: { label: "Not answered", Icon: Shield },
  allowed: { label: "Allowed", Icon: ShieldCheck },
  allowedAlways: { label: "Always allowed", Icon: ShieldCheck },
  denied: { label: "Denied", Icon: ShieldX },
  withdrawn: { label: "Not answered", Icon: Shield },
};

/** A row of its own, for one that is about no call. */
export function Answered({ part, ...placed }: PlacedItem<ApprovalContent> & { part: string }) {
  const approval = placed.item.content;
  const found = useFoundIn(part);
  const summary = (
    <>
      <AnswerMark approval={approval} />
      <span className="one-line">{requestTitle(approval.title)}</span>
    </>
  );
  return (
    <Fold summary={summary} reveal={found}>
      <Whole {...placed}>{(whole) => <Subject approval={whole} part={part} />}</Whole>
      <AnswerNotes item={placed.item} />
    </Fold>
  );
}

export function Subject({ approval: { detail, format }, part }: { approval: ApprovalContent; part?: string }) {
  // An escape code is spelt out too, or the command would be read without it.
  const spelt = format === "text" ? spellOutInvisible(detail).replaceAll("\x1b", "‹U+001B›") : detail;
  return <Detail text={spelt} format={format} part={part} />;
}

export function AnswerMark({ approval: { state } }: { approval: ApprovalContent }) {
  const { label, Icon } = OUTCOMES[state];
  return (
    <span className={styles.mark} data-state={state}>
      <Icon />
      {label}
    </span>
  );
}

export function AnswerNotes({ item: { content, keptForProject } }: Pick<PlacedItem<ApprovalContent>, "item">) {
  const { warning, state, always, forProject } = content;
  const covers = keptForProject && forProject ? `${capitalize(forProject)}, in this project` : always;
  return (
    <>
      {warning && <p>{warning}</p>}
      {state === "allowedAlways" && covers && (
        <p>
          Always allowed: <WithCode text={covers} />
        </p>
      )}
    </>
  );
}
