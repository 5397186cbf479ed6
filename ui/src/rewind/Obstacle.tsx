import { TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import type { ErrorCode } from "../api/generated";
import { Callout } from "../parts/components/Callout";
import { sentence } from "../parts/lib/sentence";
import { Refusal } from "../parts/refusals/Refusal";
import styles from "./Effects.module.css";
import { LOOKING } from "./lostMove";
import type { Concern } from "./plan";
import type { Planning } from "./usePlan";

export interface ObstacleProps {
  planning: Planning;
  /** The weightiest first. Absent: the plan's warnings. */
  concerns?: Concern[];
  /** The button that gets past a refusal, or a warning, with this code. */
  wayOut?: (code: ErrorCode, refused: boolean) => ReactNode;
  /** A further sentence about a refusal, or a warning, with this code. */
  remark?: (code: ErrorCode) => string | undefined;
}

/** The one thing that stands in a plan's way, with its way out. Lesser warnings follow it as plain lines. */
export function Obstacle({ planning, concerns = planning.plan?.warnings ?? [], wayOut, remark }: ObstacleProps) {
  const { refusal, lost, retry } = planning;
  if (lost) {
    return (
      <Callout tone="warning" urgent>
        {LOOKING}
      </Callout>
    );
  }
  if (refusal) {
    const { code } = refusal.data;
    const way = wayOut?.(code, true);
    const onRetry = way ? undefined : retry;
    return <Refusal error={refusal} remark={remark?.(code)} wayOut={way} onRetry={onRetry} onStopped={retry} />;
  }
  // That git has moved is worth knowing, but stands in nobody's way.
  const first = concerns.find(({ code }) => code !== "headMoved");
  const lesser = concerns.filter((concern) => concern !== first);
  return (
    <>
      {first && (
        <Callout tone="warning" urgent actions={first.code && wayOut?.(first.code, false)}>
          {[sentence(first.message), first.code && remark?.(first.code)].filter(Boolean).join(" ")}
        </Callout>
      )}
      {lesser.map(({ message }) => (
        <p key={message} role="note" className={styles.caveat}>
          <TriangleAlert />
          {sentence(message)}
        </p>
      ))}
    </>
  );
}
