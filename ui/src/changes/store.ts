import { remembered } from "../parts/lib/remembered";
import { togglePane } from "../parts/panes/togglePane";

export const useChangesPane = remembered("changes-pane", { open: false });

export function toggleChanges() {
  togglePane("changes", () => useChangesPane.setState(({ open }) => ({ open: !open })));
}
