import { ChevronDown, ChevronUp } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "../parts/components/Button";
import { Waiting } from "../parts/components/Spinner";
import { Dialog } from "../parts/overlays/Dialog";
import type { DialogProps } from "../parts/overlays/dialogs";
import { endingIds } from "./background";
import { BACK, type Direction } from "./directions";
import { Effects } from "./Effects";
import styles from "./Effects.module.css";
import { describeFailure } from "./lostMove";
import { Obstacle, type ObstacleProps } from "./Obstacle";
import { countMoved } from "./plan";

interface Props extends DialogProps, ObstacleProps {
  title: string;
  subtitle?: string;
  /** The confirming button's label. */
  label: string;
  direction?: Direction;
  /** The plan in words. */
  note?: string;
  /** The one disclosure, which also shows the files' ticks. */
  more?: { open: boolean; setOpen: (open: boolean) => void };
  /** For a question whose answers change the plan, and so would move the buttons. Otherwise it is as tall as it needs. */
  steady?: boolean | "tall";
  /** Whether there is no point in confirming unless a file moves, a collision is settled or a process stops. */
  onlyFiles?: boolean;
  /** Further groups for the list of effects. */
  effects?: ReactNode;
  /** What the dialog asks. */
  children?: ReactNode;
}

/** What a rewind, an undo, a restore or a bring-in will do: the question, at most one obstacle, and one outcome. */
export function PlanDialog(props: Props) {
  const { title, subtitle, label, planning, direction = BACK, note, more, onClose } = props;
  const { plan, refusal, notice, selection, done, lost } = planning;
  const isEmpty = Boolean(props.onlyFiles && plan && !countMoved(plan) && plan.conflicts.length === 0);
  const isPointless = isEmpty && !selection?.picks.size && endingIds(plan, planning.stops).length === 0;
  const hasNoChoices = props.onlyFiles && !selection && (!plan || isEmpty);
  const notices = {
    notDone: `${describeFailure("notDone", done)} Here is the plan as it stands now.`,
    stale: `Something changed after this plan was made, so nothing was ${done}. Here is the new plan.`,
    unseen: `Nothing was ${done} yet, because the plan does more than was shown. Check it, then press ${label}.`,
  };
  return (
    <Dialog
      title={title}
      subtitle={subtitle}
      size="large"
      steady={props.steady}
      locked={planning.applying}
      closeLabel={lost || (isPointless && !selection) ? "Close" : undefined}
      confirm={{ label, run: planning.confirm, busy: planning.busy, disabled: !planning.canConfirm || isPointless }}
      aside={
        more &&
        !hasNoChoices && (
          <Button
            look="quiet"
            icon={more.open ? ChevronUp : ChevronDown}
            aria-expanded={more.open}
            onClick={() => more.setOpen(!more.open)}
          >
            More choices
          </Button>
        )
      }
      onClose={onClose}
    >
      {props.children}
      <Obstacle planning={planning} concerns={props.concerns} wayOut={props.wayOut} remark={props.remark} />
      {notice && !refusal && (
        <p role="alert" className={styles.notice}>
          {notices[notice]}
        </p>
      )}
      {!plan && !refusal && (
        <Waiting>
          {planning.busy ? "Going ahead as soon as the plan is ready…" : "Working out what will happen…"}
        </Waiting>
      )}
      {plan && (
        <>
          {!refusal && <p role="status">{note}</p>}
          <Effects
            plan={plan}
            planning={planning}
            direction={direction}
            ticks={Boolean(more?.open || selection?.unticked.size)}
          >
            {props.effects}
          </Effects>
          {plan.span && direction.limits && <p className={styles.limits}>{direction.limits}</p>}
        </>
      )}
    </Dialog>
  );
}
