import { Circle, CircleCheck, CircleDot, ListChecks } from "lucide-react";
import type { ReactNode } from "react";
import type { Todo, TodoState } from "../api/generated";
import { Fold } from "../parts/components/Fold";
import styles from "./outlook.module.css";

const MARKS: Record<TodoState, ReactNode> = {
  pending: <Circle role="img" aria-label="To do" />,
  active: <CircleDot role="img" aria-label="Under way" />,
  done: <CircleCheck role="img" aria-label="Done" />,
};

export function AgentPlan({ todos }: { todos: Todo[] }) {
  if (todos.length === 0) return null;
  const done = todos.filter(({ state }) => state === "done").length;
  const summary = (
    <>
      <ListChecks />
      <span>
        Plan: {done} of {todos.length} done
      </span>
      <span className={`${styles.active} one-line`}>{todos.find(({ state }) => state === "active")?.text}</span>
    </>
  );
  return (
    <section className={styles.plan} aria-label="The agent’s plan">
      <Fold summary={summary}>
        <ol className={styles.steps}>
          {todos.map(({ text, state }, index) => (
            <li key={index} data-state={state}>
              {MARKS[state]}
              <span dir="auto">{text}</span>
            </li>
          ))}
        </ol>
      </Fold>
    </section>
  );
}
