import { unlessLinkError } from "../api/errors";
import type { Bisect, BisectState, HistoryTurn, ThreadSummary } from "../api/generated";
import { computerOf } from "../api/threadIds";
import { useCall } from "../api/useCall";
import { useFolderCall } from "../api/useFolderCall";
import { Button } from "../parts/components/Button";
import { Callout } from "../parts/components/Callout";
import { ListedDiff } from "../parts/diff/DiffDialog";
import { capitalize, count } from "../parts/lib/format";
import { Refusal } from "../parts/refusals/Refusal";
import { revealCall } from "../parts/threads/revealCall";
import { TrialView } from "../parts/trials/TrialView";
import styles from "./bisect.module.css";
import { Remedies } from "./Remedies";
import { culpritOf, ownTurnOf, spanOver, suspectsOf } from "./states";
import { describeFinding, type IsCut, nameChange } from "./words";

interface Props {
  thread: ThreadSummary;
  bisect: Bisect;
  turns?: HistoryTurn[];
  isCut: IsCut;
  onLeave: (next: () => void) => void;
}

/** How a bisect ended, with the change that it blames and the run that shows it. */
export function Outcome({ thread, bisect, turns, isCut, onLeave }: Props) {
  const computer = computerOf(thread.id);
  const { headline, detail } = describeFinding(bisect, isCut);
  const [suspects, culprit] = [suspectsOf(bisect), culpritOf(bisect)];
  const span = spanOver(suspects);
  const diff = useCall("diff/list", span ? { computer, ...span } : null);
  const diffError = unlessLinkError(diff.error);
  const whole = bisect.result && spanOver(bisect.states);
  const since = useFolderCall(
    thread.folder,
    "diff/list",
    whole ? { computer, folder: whole.folder, from: whole.to } : null,
  );
  const changedSince = since.result?.files.length;

  const turn = turns?.find(({ id, cut }) => !cut && id === ownTurnOf(culprit));
  return (
    <>
      <div className={styles.finding}>
        <div className={styles.line}>
          <b role="status">{headline}</b>
          {culprit && turn && (
            <Button small look="link" onClick={() => onLeave(() => revealCall(thread.id, turn.id, culprit.callIndex))}>
              Show in the conversation
            </Button>
          )}
        </div>
        {detail && <p>{detail}</p>}
        {culprit ? <Origin state={culprit} /> : <Suspects states={suspects} isCut={isCut} />}
      </div>
      {culprit && (
        <Remedies
          thread={thread}
          bisect={bisect}
          culprit={culprit}
          name={culprit.label || capitalize(nameChange(culprit, isCut))}
          turns={turns}
          paths={diff.result?.files.map(({ path }) => path) ?? []}
          onLeave={onLeave}
        />
      )}
      {Boolean(changedSince) && (
        <Callout tone="info">
          {count(changedSince ?? 0, "file")} changed after the search began, so the command may give another result now.
        </Callout>
      )}
      {bisect.result?.trial && <TrialView trial={bisect.result.trial} />}
      {diffError && <Refusal error={diffError} onRetry={diff.reload} />}
      {diff.result && (
        <div className={styles.diff}>
          <ListedDiff computer={computer} list={diff.result} />
        </div>
      )}
    </>
  );
}

function Origin({ state }: { state: BisectState }) {
  // A step of Shell is its prompt.
  const { label, preview } = state;
  const rows = { Prompt: ownTurnOf(state) && preview !== label && preview, Step: label };
  return (
    <dl>
      {Object.entries(rows).map(
        ([term, text]) =>
          text && (
            <div key={term}>
              <dt>{term}</dt>
              <dd dir="auto" title={text}>
                {term === "Step" ? <code>{text}</code> : text}
              </dd>
            </div>
          ),
      )}
    </dl>
  );
}

function Suspects({ states, isCut }: { states: BisectState[]; isCut: IsCut }) {
  if (states.length === 0) return null;
  return (
    <ul>
      {states.map((state, place) => (
        <li key={place}>
          {capitalize(nameChange(state, isCut))}
          {state.label && ": "}
          <code>{state.label}</code>
        </li>
      ))}
    </ul>
  );
}
