import { MessageCircleQuestion } from "lucide-react";
import { useId } from "react";
import type { Item, Question, RequestId, ThreadId } from "../../api/generated";
import { Button } from "../../parts/components/Button";
import { Check } from "../../parts/components/Check";
import { Input } from "../../parts/components/Fields";
import { Refusal } from "../../parts/refusals/Refusal";
import { Remark } from "../Remark";
import styles from "./requests.module.css";
import { useRequest } from "./useRequest";

interface Props {
  threadId: ThreadId;
  item: Extract<Item, { type: "questions" }>;
  requestId: RequestId | null;
  part: string;
}

interface Reply {
  picked: string[];
  typed: string;
}

const NO_REPLY: Reply = { picked: [], typed: "" };

export function Questions(props: Props) {
  const { questions, answers, state } = props.item;
  if (state === "pending") return <Form {...props} />;
  const unanswered = state === "denied" ? "Skipped" : "Not answered";
  return questions.map(({ text }, index) => (
    <Remark key={text} icon={MessageCircleQuestion} part={`${props.part} ${index}`}>
      {text} <b className={styles.answer}>{answers[index]?.join(", ") || unanswered}</b>
    </Remark>
  ));
}

function Form({ threadId, item: { questions }, requestId, part }: Props) {
  const request = useRequest<Record<number, Reply>>(threadId, requestId, {});
  const { entered: replies, enter, answer, isUnread, error, cardProps } = request;
  const answers = questions.map((question, index) => answerOf(question, replies[index] ?? NO_REPLY));

  return (
    <section className={styles.request} aria-label="The agent asks" {...cardProps}>
      <form
        className={styles.questions}
        onSubmit={(event) => {
          event.preventDefault();
          answer({ allow: true, answers });
        }}
      >
        {questions.map((question, index) => (
          <Asked
            key={question.text}
            question={question}
            part={`${part} ${index}`}
            reply={replies[index] ?? NO_REPLY}
            onReply={(reply) => enter({ ...replies, [index]: reply })}
          />
        ))}
        {error && <Refusal error={error} />}
        <div className={styles.buttons}>
          <Button
            type="submit"
            look="primary"
            aria-disabled={isUnread}
            disabled={answers.some((given) => given.length === 0)}
          >
            Answer
          </Button>
          <Button aria-disabled={isUnread} onClick={() => answer({ allow: false })}>
            Skip
          </Button>
        </div>
      </form>
    </section>
  );
}

/** Where only one answer fits, a choice wins over words typed before it, which stay in their field. */
function answerOf({ multiple }: Question, { picked, typed }: Reply): string[] {
  const given = typed.trim() ? [...picked, typed.trim()] : picked;
  return multiple ? given : given.slice(0, 1);
}

interface AskedProps {
  question: Question;
  part: string;
  reply: Reply;
  onReply: (reply: Reply) => void;
}

function Asked({ question, part, reply, onReply }: AskedProps) {
  const { text, choices, multiple, takesText } = question;
  const id = useId();

  function pick(label: string, checked: boolean) {
    const others = multiple ? reply.picked.filter((other) => other !== label) : [];
    onReply({ ...reply, picked: checked ? [...others, label] : others });
  }

  return (
    <fieldset className={styles.question} aria-labelledby={id}>
      <h2 id={id} className={styles.title}>
        <MessageCircleQuestion />
        <span dir="auto" data-part={part}>
          {text}
        </span>
      </h2>
      {choices.map(({ label, description }) => (
        <Check
          key={label}
          type={multiple ? "checkbox" : "radio"}
          name={id}
          label={label}
          description={description}
          checked={reply.picked.includes(label)}
          onChange={(event) => pick(label, event.target.checked)}
        />
      ))}
      {takesText && (
        <div className={styles.typed}>
          <Input
            aria-label="Your own answer"
            placeholder={choices.length > 0 ? "Or type your own answer…" : "Type your answer…"}
            dir="auto"
            value={reply.typed}
            onChange={(event) => onReply({ picked: multiple ? reply.picked : [], typed: event.target.value })}
          />
        </div>
      )}
    </fieldset>
  );
}
