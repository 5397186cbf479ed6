import { useEffect, useEffectEvent, useMemo } from "react";
import type { Bisect, HistoryTurn } from "../api/generated";
import { ownTurnOf, suspectsOf } from "../bisect/states";
import { keyOfState, marksOf } from "./marks";
import type { Row } from "./rows";

/**
 * A bisect's marks, and the rows that it is trying and that it blames. A turn that made several changes is
 * opened when the bisect comes to it, so that those rows are there.
 */
export function useBisectRows(
  bisect: Bisect | undefined,
  rows: Row[],
  turns: HistoryTurn[] | undefined,
  open: (turn: HistoryTurn) => void,
) {
  const marks = useMemo(() => bisect && marksOf(bisect), [bisect]);
  const suspect = bisect && suspectsOf(bisect)[0];
  const state = suspect ?? bisect?.states[bisect.trying ?? -1];
  const turnId = ownTurnOf(state);
  const isOneOfSeveral = turnId && bisect?.states.some((other) => other !== state && ownTurnOf(other) === turnId);
  const toOpen = isOneOfSeveral ? turns?.find(({ id }) => id === turnId) : undefined;

  const openIt = useEffectEvent(() => toOpen && open(toOpen));
  useEffect(() => {
    if (toOpen?.id) openIt();
  }, [toOpen?.id]);

  // The turn stands in until its steps have been read.
  const keys =
    bisect && state ? [isOneOfSeveral && keyOfState(bisect, state), turnId ?? keyOfState(bisect, state)] : [];
  const row = keys.flatMap((key) => rows.find((each) => each.key === key) ?? [])[0];
  return { marks, trying: suspect ? undefined : row, blamed: suspect && row };
}
