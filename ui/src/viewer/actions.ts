import { showFilePalette } from "../palette/FilePalette";
import { type Action, onThread } from "../parts/actions/registry";

export const VIEWER_ACTIONS: Action[] = [
  {
    id: "file.open",
    needs: "file/read",
    title: "Open a file",
    group: "Folder",
    key: "Mod+P",
    offer: onThread(({ id }) => showFilePalette(id)),
  },
  { id: "file.editor", title: "Open this file in my editor", group: "Folder", key: "Alt+E" },
];
