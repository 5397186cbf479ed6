import { ChevronDown, ChevronUp } from "lucide-react";
import type { ReactNode } from "react";
import type { ErrorCode } from "../api/generated";
import { Button } from "../parts/components/Button";
import { Callout } from "../parts/components/Callout";
import { Waiting } from "../parts/components/Spinner";
import { Dialog } from "../parts/overlays/Dialog";
import type { DialogProps } from "../parts/overlays/dialogs";
import { Refusal } from "../parts/refusals/Refusal";
import { BACK, type Direction } from "./directions";
import { Effects } from "./Effects";
import styles from "./Effects.module.css";
import { describeFailure, LOOKING } from "./lostMove";
import type { Planning } from "./usePlan";

interface Props extends DialogProps {
  title: string;
  subtitle?: string;
  /** The confirming button's label. */
  label: string;
  planning: Planning;
  direction?: Direction;
  /** The plan in words. */
  note?: string;
  /** The one disclosure, which also shows the files' ticks. */
  more?: { open: boolean; setOpen: (open: boolean) => void };
  /** Buttons that get past a refusal, or a warning, with this code. */
  waysOut?: (code: ErrorCode, refused: boolean) => ReactNode;
  /** Further groups for the list of effects. */
  effects?: ReactNode;
  /** What the dialog asks. */
  children?: ReactNode;
}

/** What a rewind, an undo, a restore or a bring-in will do, with the button that does it. */
export function PlanDialog(props: Props) {
  const { title, subtitle, label, planning, direction = BACK, note, more, waysOut, onClose } = props;
  const { plan, latest, refusal, notice, selection, done, lost } = planning;
  const wayOut = refusal && waysOut?.(refusal.data.code, true);
  const notices = {
    notDone: `${describeFailure("notDone", done)} Here is the plan as it stands now.`,
    stale: `Things changed after this was worked out, so nothing was ${done}. Here is the plan as it stands now.`,
    unseen: `Nothing was ${done} yet: there is more to this than you had seen. Check it, then press ${label}.`,
  };
  return (
    <Dialog
      title={title}
      subtitle={subtitle}
      size="large"
      steady={more?.open ? "tall" : true}
      locked={planning.applying}
      closeLabel={lost ? "Close" : undefined}
      confirm={{ label, run: planning.confirm, busy: planning.busy, disabled: !planning.canConfirm }}
      aside={
        more && (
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
      {lost && (
        <Callout tone="warning" urgent>
          {LOOKING}
        </Callout>
      )}
      {props.children}
      {latest?.warnings.map(
        ({ code, message }) =>
          code !== refusal?.data.code && (
            <Callout key={message} tone="warning" urgent actions={waysOut?.(code, false)}>
              {message}
            </Callout>
          ),
      )}
      {notice && (
        <Callout tone="info" urgent>
          {notices[notice]}
        </Callout>
      )}
      {refusal &&
        (wayOut ? (
          <Refusal error={refusal} wayOut={wayOut} />
        ) : (
          <Refusal error={refusal} onRetry={planning.retry} onStopped={planning.retry} />
        ))}
      {!plan && !refusal && (
        <Waiting>
          {planning.busy ? "Going ahead as soon as the plan is ready…" : "Working out what will happen…"}
        </Waiting>
      )}
      {plan && (
        <>
          <p role="status">{note}</p>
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
