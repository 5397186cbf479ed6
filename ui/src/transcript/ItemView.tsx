import { Brain, Check, CircleDashed, CircleStop, X } from "lucide-react";
import { memo, type ReactNode } from "react";
import type { ComputerId } from "../api/backend";
import { useIsConnected } from "../api/computers";
import type { Item, ToolState, TurnItem } from "../api/generated";
import { Fold } from "../parts/components/Fold";
import { Spinner } from "../parts/components/Spinner";
import { Markdown } from "../parts/markdown/Markdown";
import { Detail } from "./Detail";
import styles from "./items.module.css";
import { Output } from "./Output";
import { Prompt } from "./Prompt";
import { Remark } from "./Remark";
import { Approval } from "./requests/Approval";
import { Questions } from "./requests/Questions";

/** In characters. Parsing a longer reply would stall the window, so it is shown like output. */
const MAX_MARKDOWN = 100_000;
/** How many of a subagent's steps show under its call while that is folded. */
const RECENT_STEPS = 3;

interface Props {
  computer: ComputerId;
  item: TurnItem;
  streaming: boolean;
}

export const ItemView = memo(({ computer, item, streaming }: Props): ReactNode => {
  const { content } = item;
  switch (content.type) {
    case "reply":
      if (content.text.length > MAX_MARKDOWN) return <Output text={content.text} />;
      return <Markdown text={content.text} streaming={streaming} />;
    case "output":
      return <Output text={content.text} />;
    case "thinking":
      if (content.isNote)
        return (
          <div className={styles.note}>
            <Markdown text={content.text} streaming={streaming} />
          </div>
        );
      return (
        <Fold
          summary={
            <>
              <Brain />
              Thinking
            </>
          }
        >
          <Markdown text={content.text} streaming={streaming} />
        </Fold>
      );
    case "tool":
      return <ToolCall computer={computer} tool={content} />;
    case "approval":
      return <Approval computer={computer} approval={content} requestId={item.requestId} />;
    case "questions":
      return <Questions computer={computer} item={content} requestId={item.requestId} />;
    case "message":
      return <Prompt computer={computer} text={content.text} images={content.images} steered caption="Steered in" />;
    case "notice":
      return <Remark>{content.text}</Remark>;
  }
});

const TOOL_MARKS: Record<ToolState, ReactNode> = {
  running: <Spinner />,
  done: <Check role="img" aria-label="Done" />,
  failed: <X role="img" aria-label="Failed" className={styles.failed} />,
  interrupted: <CircleStop role="img" aria-label="Interrupted" />,
};

function ToolCall({ computer, tool }: { computer: ComputerId; tool: Extract<Item, { type: "tool" }> }) {
  const connected = useIsConnected(computer);
  const summary = (
    <>
      {tool.state === "running" && !connected ? (
        <CircleDashed role="img" aria-label="Last seen running" />
      ) : (
        TOOL_MARKS[tool.state]
      )}
      <span className={`${styles.toolName} one-line`}>{tool.name}</span>
      <code className="one-line">{tool.summary}</code>
    </>
  );
  return (
    <div className={styles.call}>
      <Fold summary={summary}>
        <Detail text={tool.input} format={tool.format} />
        <Steps lines={tool.progress ?? []} />
        <Detail text={tool.output} />
      </Fold>
      <Steps lines={tool.progress?.slice(-RECENT_STEPS) ?? []} />
    </div>
  );
}

/** What a built-in subagent has done. */
function Steps({ lines }: { lines: string[] }) {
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
