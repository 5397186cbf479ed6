import { Brain } from "lucide-react";
import { memo, type ReactNode } from "react";
import type { ThreadId, TurnId, TurnItem } from "../api/generated";
import { computerOf } from "../api/threadIds";
import { Fold } from "../parts/components/Fold";
import { Markdown } from "../parts/markdown/Markdown";
import { ToolCall } from "./calls/ToolCall";
import { partOf, useFoundIn } from "./found";
import styles from "./items.module.css";
import { MAX_MARKDOWN } from "./output/lines";
import { Output } from "./output/Output";
import { ProgramOutput } from "./output/ProgramOutput";
import { Prompt } from "./Prompt";
import { Remark } from "./Remark";
import { Answered } from "./requests/Answered";
import { Approval } from "./requests/Approval";
import { Questions } from "./requests/Questions";
import type { ApprovalItem } from "./steps/rows";

interface Props {
  threadId: ThreadId;
  turnId: TurnId;
  item: TurnItem;
  streaming: boolean;
  /** For a call: the answered approvals that are about it. */
  approvals?: ApprovalItem[];
  /** For a call: it is the only one in its fold, so whoever opens that wants to see it. */
  startsOpen?: boolean;
}

export const ItemView = memo(({ threadId, turnId, item, streaming, approvals = [], startsOpen }: Props): ReactNode => {
  const { content, index, requestId } = item;
  const computer = computerOf(threadId);
  const part = partOf(index);
  const found = useFoundIn(part);
  const prose = (text: string, className?: string) =>
    text.length > MAX_MARKDOWN ? (
      <Output text={text} part={part} />
    ) : (
      <div className={className} data-part={part}>
        <Markdown text={text} streaming={streaming} />
      </div>
    );

  switch (content.type) {
    case "reply":
      return prose(content.text);
    case "output":
      return <ProgramOutput threadId={threadId} turnId={turnId} item={{ ...item, content }} />;
    case "thinking":
      if (content.isNote) return prose(content.text, styles.note);
      return (
        <Fold
          reveal={found}
          summary={
            <>
              <Brain />
              Thinking
            </>
          }
        >
          {prose(content.text)}
        </Fold>
      );
    case "tool":
      return (
        <ToolCall
          threadId={threadId}
          turnId={turnId}
          item={{ ...item, content }}
          approvals={approvals}
          startsOpen={startsOpen}
        />
      );
    case "approval":
      if (content.state !== "pending")
        return <Answered threadId={threadId} turnId={turnId} item={{ ...item, content }} part={part} />;
      return <Approval threadId={threadId} approval={content} requestId={requestId} part={part} />;
    case "questions":
      return <Questions threadId={threadId} item={content} requestId={requestId} part={part} />;
    case "message":
      return (
        <Prompt
          computer={computer}
          text={content.text}
          images={content.images}
          part={part}
          steered
          caption="Steered in"
        />
      );
    case "notice":
      return <Remark part={part}>{content.text}</Remark>;
  }
});
