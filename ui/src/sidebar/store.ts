import { flushSync } from "react-dom";
import { focusComposer } from "../parts/lib/focus";
import { remembered } from "../parts/lib/remembered";

export const useSidebar = remembered("sidebar", { hidden: false });

export function toggleSidebar() {
  flushSync(() => useSidebar.setState(({ hidden }) => ({ hidden: !hidden })));
  // The focus was on something that has gone.
  if (document.activeElement === document.body) focusComposer();
}
