import { type Action, onThread } from "../parts/actions/registry";
import { runSetup } from "./commands";
import { showProjectEditor } from "./ProjectEditor";

export const PROJECT_ACTIONS: Action[] = (
  [
    { id: "project.run", needs: "project/run", title: "Run a command of the project", key: "Alt+R" },
    { id: "project.setUp", needs: "worktree/setUp", title: "Run setup", key: "Alt+Shift+S", offer: onThread(runSetup) },
    {
      id: "project.edit",
      needs: "project/write",
      title: "Edit respool.toml",
      key: "Alt+Shift+R",
      offer: onThread(showProjectEditor),
    },
  ] satisfies Omit<Action, "group">[]
).map((action) => ({ ...action, group: "Folder" }));
