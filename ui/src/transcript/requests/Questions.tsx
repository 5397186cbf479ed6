import { MessageCircleQuestion } from "lucide-react";
import { useId, useState } from "react";
import type { ComputerId } from "../../api/backend";
import type { Item, Question, RequestId } from "../../api/generated";
import { Button } from "../../parts/components/Button";
import { Check } from "../../parts/components/Check";
import { Input } from "../../parts/components/Fields";
import { Refusal } from "../../parts/refusals/Refusal";
import { Remark } from "../Remark";
import styles from "./requests.module.css";
import { useAnswer } from "./useAnswer";

interface Props {
  computer: ComputerId;
  item: Extract<Item, { type: "questions" }>;
  requestId: RequestId | null;
}

interface Reply {
  picked: string[];
  typed: string;
}

const NO_REPLY: Reply = { picked: [], typed: "" };

export function Questions({ computer, item: { questions, answers, state }, requestId }: Props) {
  if (state === "pending") return <Form computer={computer} questions={questions} requestId={requestId} />;
  const unanswered = state === "denied" ? "Skipped" : "Not answered";
  return questions.map(({ text }, index) => (
    <Remark key={text} icon={MessageCircleQuestion}>
      {text} <b className={styles.answer}>{answers[index]?.join(", ") || unanswered}</b>
    </Remark>
  ));
}

function Form({
  computer,
  questions,
  requestId,
}: {
  computer: ComputerId;
  questions: Question[];
  requestId: RequestId | null;
}) {
  const { answer, error } = useAnswer(computer, requestId);
  const [replies, setReplies] = useState<Record<number, Reply>>({});
  const answers = questions.map((question, index) => answerOf(question, replies[index] ?? NO_REPLY));

  return (
    <form
      className={styles.request}
      aria-label="The agent asks"
      aria-live="polite"
      onSubmit={(event) => {
        event.preventDefault();
        answer({ allow: true, answers });
      }}
    >
      {questions.map((question, index) => (
        <Asked
          key={question.text}
          question={question}
          reply={replies[index] ?? NO_REPLY}
          onReply={(reply) => setReplies({ ...replies, [index]: reply })}
        />
      ))}
      {error && <Refusal error={error} />}
      <div className={styles.buttons}>
        <Button type="submit" look="primary" disabled={answers.some((given) => given.length === 0)}>
          Answer
        </Button>
        <Button onClick={() => answer({ allow: false })}>Skip</Button>
      </div>
    </form>
  );
}

/** Where only one answer fits, a choice wins over words typed before it, which stay in their field. */
function answerOf({ multiple }: Question, { picked, typed }: Reply): string[] {
  const given = typed.trim() ? [...picked, typed.trim()] : picked;
  return multiple ? given : given.slice(0, 1);
}

function Asked({ question, reply, onReply }: { question: Question; reply: Reply; onReply: (reply: Reply) => void }) {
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
        <span dir="auto">{text}</span>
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
