import { focusComposer } from "../parts/lib/focus";
import { remembered } from "../parts/lib/remembered";

export const useChangesPane = remembered("changes-pane", { open: false });

export function toggleChanges() {
  const { open } = useChangesPane.getState();
  useChangesPane.setState({ open: !open });
  if (open) focusComposer();
}
