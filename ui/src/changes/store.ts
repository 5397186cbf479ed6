import { closeFile, viewingIn } from "../parts/files/store";
import { remembered } from "../parts/lib/remembered";
import { togglePane } from "../parts/panes/togglePane";
import { useSelection } from "../parts/threads/store";

export const useChangesPane = remembered("changes-pane", { open: false });

/** While the viewer stands in the pane's place, the changes count as hidden. */
export function toggleChanges() {
  const { threadId } = useSelection.getState();
  if (threadId && viewingIn(threadId)) {
    useChangesPane.setState({ open: true });
    return closeFile(threadId);
  }
  togglePane("changes", () => useChangesPane.setState(({ open }) => ({ open: !open })));
}
