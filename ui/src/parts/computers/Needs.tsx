import type { ReactNode } from "react";
import type { ComputerId } from "../../api/backend";
import { hasCall, useComputer } from "../../api/computers";
import type { Method } from "../../api/methods";

/** Hides a control whose call the computer's host lacks. */
export function Needs({
  computer,
  call,
  children,
}: {
  computer: ComputerId;
  call: Method;
  children: ReactNode;
}): ReactNode {
  return hasCall(useComputer(computer), call) && children;
}
