import type { ThreadId, Turn } from "../api/generated";
import { Work } from "./calls/Work";
import { ItemView } from "./ItemView";
import { hasCalls, type Row, type Step } from "./steps/rows";

interface Props {
  threadId: ThreadId;
  turn: Turn;
  rows: Row[];
  /** How long the turn took, if its one fold of calls is to say so. */
  took?: string;
}

/** All that the agent said and did in a turn. */
export function Items({ threadId, turn, rows, took }: Props) {
  const draw = ({ item, approvals }: Step, startsOpen?: boolean) => (
    <ItemView
      key={item.index}
      threadId={threadId}
      turnId={turn.id}
      item={item}
      approvals={approvals.length > 0 ? approvals : undefined}
      streaming={turn.status === "running" && item === turn.items.at(-1)}
      startsOpen={startsOpen}
    />
  );
  return rows.flatMap((row) => {
    if (row.type === "step") return draw(row.step);
    if (!hasCalls(row)) return row.steps.map((step) => draw(step));
    return (
      <Work key={`work ${row.steps[0]?.item.index}`} steps={row.steps} took={took}>
        {row.steps.map((step) => draw(step, row.steps.length === 1))}
      </Work>
    );
  });
}
