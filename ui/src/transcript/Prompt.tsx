import type { ReactNode } from "react";
import type { ComputerId } from "../api/backend";
import type { ImageId } from "../api/generated";
import { AGENTS } from "../parts/agents/kinds";
import { Fold } from "../parts/components/Fold";
import { StoredImages } from "../parts/images/StoredImages";
import { Markdown } from "../parts/markdown/Markdown";
import { selectThread, useSummary } from "../parts/threads/store";
import { describeMessage, type Origin, type ShownMessage } from "../queue/message";
import styles from "./Prompt.module.css";

interface Props {
  computer: ComputerId;
  text: string;
  images: ImageId[];
  /** Absent: the user. */
  from?: Origin;
  script?: boolean;
  /** Whether it came in the middle of a turn. */
  steered?: boolean;
  caption: ReactNode;
  /** A button beside the caption. Null keeps its room, so that the words do not move when it comes. */
  action?: ReactNode;
  /** Its name among the parts of the turn that can be searched. */
  part: string;
}

/** What the agent was sent. */
export function Prompt({ computer, text, images, from, script, steered, caption, action, part }: Props) {
  const message = from && describeMessage(text, from);
  return (
    <div className={styles.prompt} data-steered={steered} data-message={Boolean(message)}>
      <div>
        {message ? (
          <MessageView message={message} from={from} script={script} part={part} />
        ) : (
          text && <Words text={text} script={script} part={part} />
        )}
        <StoredImages computer={computer} ids={images} />
      </div>
      {action !== undefined && <span className={styles.action}>{action}</span>}
      <span>{caption}</span>
    </div>
  );
}

function Words({ text, script, part }: { text: string; script?: boolean; part?: string }) {
  return script ? (
    <pre data-part={part}>{text}</pre>
  ) : (
    <p dir="auto" data-part={part}>
      {text}
    </p>
  );
}

function MessageView({
  message,
  from,
  script,
  part,
}: Pick<Props, "script" | "part"> & { message: ShownMessage; from: Origin }) {
  const { icon: Icon, kind, sender, ending, body, values } = message;
  const thread = useSummary(from.sender?.id);
  const isReport = from.startedBy === "report";
  const isScript = isReport ? thread && AGENTS[thread.agent].runsScripts : script && from.startedBy === "parent";
  return (
    <>
      <p className={styles.sender}>
        <Icon />
        <span>
          {kind}{" "}
          {thread ? (
            <button type="button" dir="auto" title="Open this thread" onClick={() => selectThread(thread.id)}>
              {sender}
            </button>
          ) : (
            <b dir="auto">{sender}</b>
          )}
          {ending && `, which ${ending}`}
          {isReport && !body && ". It gave no reply."}
        </span>
      </p>
      {body && (
        // biome-ignore lint/a11y/noNoninteractiveTabindex: It scrolls.
        <div className={styles.body} data-part={part} tabIndex={0}>
          {isScript || from.startedBy === "slate" ? <Words text={body} script={isScript} /> : <Markdown text={body} />}
        </div>
      )}
      {values && (
        <Fold summary="Values sent">
          <pre>{values}</pre>
        </Fold>
      )}
    </>
  );
}
