import { useAuthorsShown } from "../blame/store";
import { WHY } from "../blame/words";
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
  {
    id: "authors.why",
    needs: "history/blame",
    title: WHY,
    group: "Folder",
    key: "Alt+Y",
    // The viewer and the changes answer for their own lines. Without either, a file has to be chosen first.
    offer: onThread(({ id }) => {
      useAuthorsShown.setState({ viewer: true });
      showFilePalette(id);
    }),
  },
  { id: "authors.toggle", title: "Show or hide the authors", group: "Folder", key: "Alt+Shift+Y" },
];
