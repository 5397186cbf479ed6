import { type Action, onThread } from "../parts/actions/registry";
import { toggleChanges } from "./store";

export const CHANGES_ACTIONS: Action[] = [
  {
    id: "folder.changes",
    needs: "changes/read",
    title: "Show or hide the changes",
    group: "Folder",
    key: "Mod+G",
    offer: onThread(toggleChanges),
  },
];
