import { ChevronDown } from "lucide-react";
import type { Turn } from "../api/generated";
import styles from "./ChangesPane.module.css";
import { nameOfScope, type Scope, scopeOfTurn } from "./store";

interface Props {
  scope: Scope;
  /** Those that have been read, which are the latest. */
  turns: Turn[];
  /** An older host knows neither the thread's files nor the branch's base. */
  hasAll: boolean;
  onChoose: (scope: Scope) => void;
}

const LABELS = { uncommitted: "Uncommitted", branch: "This branch", thread: "This thread" };

export function ScopeChoice({ scope, turns, hasAll, onChoose }: Props) {
  const offered: Scope[] = [
    { type: "uncommitted" },
    ...(hasAll ? ([{ type: "branch" }, { type: "thread" }] as const) : []),
    ...turns.flatMap((turn) => (turn.changes?.files && scopeOfTurn(turn)) || []).reverse(),
  ];
  const scopes = offered.some((each) => nameOfScope(each) === nameOfScope(scope)) ? offered : [...offered, scope];

  function labelOf(each: Scope): string {
    if (each.type !== "turn") return LABELS[each.type];
    const isGone = each.number >= (turns[0]?.number ?? Infinity) && !turns.some(({ id }) => id === each.id);
    return `${isGone ? "Former turn" : "Turn"} ${each.number}`;
  }

  return (
    <span className={styles.scope}>
      <select
        aria-label="Which changes"
        value={nameOfScope(scope)}
        onChange={({ target }) => onChoose(scopes[target.selectedIndex] ?? scope)}
      >
        {scopes.map((each) => (
          <option key={nameOfScope(each)} value={nameOfScope(each)}>
            {labelOf(each)}
          </option>
        ))}
      </select>
      <ChevronDown />
    </span>
  );
}
