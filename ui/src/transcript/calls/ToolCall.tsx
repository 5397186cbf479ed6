import { Check, CircleDashed, CircleStop, X } from "lucide-react";
import { Fragment, type ReactNode } from "react";
import { useIsConnected } from "../../api/computers";
import type { ToolState } from "../../api/generated";
import { computerOf } from "../../api/threadIds";
import { Fold } from "../../parts/components/Fold";
import { Spinner } from "../../parts/components/Spinner";
import { WithFiles } from "../../parts/files/WithFiles";
import { Detail } from "../Detail";
import { partOf, useFoundInItems } from "../found";
import { lastFrames } from "../output/lines";
import type { PlacedItem } from "../output/useWholeItem";
import { Whole } from "../output/Whole";
import { AnswerMark, AnswerNotes, Subject } from "../requests/Answered";
import type { ApprovalItem } from "../steps/rows";
import { neverRan } from "../steps/tally";
import { callWords, type Tool } from "../steps/words";
import styles from "./calls.module.css";

/** How many of a subagent's steps show under its call while that is folded. */
const RECENT_STEPS = 3;

const MARKS: Record<ToolState, ReactNode> = {
  running: <Spinner />,
  done: <Check role="img" aria-label="Done" />,
  failed: <X role="img" aria-label="Failed" className={styles.problem} />,
  interrupted: <CircleStop role="img" aria-label="Interrupted" />,
};

interface Props extends PlacedItem<Tool> {
  approvals: ApprovalItem[];
  startsOpen?: boolean;
}

export function ToolCall({ approvals, startsOpen, ...placed }: Props) {
  const { index, content: tool } = placed.item;
  const connected = useIsConnected(computerOf(placed.threadId));
  const found = useFoundInItems([index]);
  const { name, summary } = callWords(tool);
  const answer = approvals.find(({ state }) => state === "denied") ?? approvals.at(-1);
  const line = (
    <>
      {tool.state === "running" && !connected ? (
        <CircleDashed role="img" aria-label="Last seen running" />
      ) : neverRan(tool, approvals) ? (
        <CircleDashed role="img" aria-label="Not run" />
      ) : (
        MARKS[answer?.state === "denied" && tool.state === "done" ? "failed" : tool.state]
      )}
      <span className={`${styles.name} one-line`} data-part={partOf(index, "name")}>
        {name}
      </span>
      <code className="one-line" data-part={partOf(index, "summary")}>
        <WithFiles text={summary} mayBeName reach="pointer" />
      </code>
      {answer && <AnswerMark approval={answer} />}
    </>
  );
  const drawInside = ({ input, format, output, styled }: Tool) => (
    <>
      <Detail text={input} format={format} part={partOf(index, "input")} />
      {approvals.map(({ item }) => (
        <Fragment key={item.index}>
          <Whole {...placed} item={item}>
            {(approval) => approval.detail !== input && <Subject approval={approval} />}
          </Whole>
          <AnswerNotes item={item} />
        </Fragment>
      ))}
      <SubagentSteps lines={tool.progress ?? []} />
      <Detail text={styled ?? lastFrames(output)} part={partOf(index)} />
    </>
  );
  return (
    <div className={styles.call} data-revealed-call={found?.part === partOf(index, "call")}>
      <Fold summary={line} reveal={found ?? startsOpen}>
        <Whole {...placed}>{drawInside}</Whole>
      </Fold>
      <SubagentSteps lines={tool.progress?.slice(-RECENT_STEPS) ?? []} />
    </div>
  );
}

function SubagentSteps({ lines }: { lines: string[] }) {
  if (lines.length === 0) return null;
  return (
    <ol className={styles.steps} aria-label="The subagent’s steps">
      {lines.map((line, index) => (
        <li key={index} className="one-line">
          {line}
        </li>
      ))}
    </ol>
  );
}
