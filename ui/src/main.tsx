import "./styles/theme.css";
import "./styles/base.css";
import { StrictMode } from "react";
import { createRoot } from "react-dom/client";
import { dispatchKey } from "./actions/dispatch";
import { registerActions } from "./actions/registry";
import { refreshAgents } from "./agents/store";
import { listenToFolders } from "./api/backend";
import { App } from "./app/App";
import { ACTIONS } from "./app/actions";
import { restoreZoom } from "./app/zoom";
import { followCheckpoints } from "./checkpoints/store";
import { forgetDraftsOfDeletedThreads } from "./composer/drafts";
import { shieldComposition } from "./lib/keys";
import { openFolder } from "./new-thread/openFolder";
import { followAttention } from "./threads/attention";
import { followThreads } from "./threads/store";

followThreads();
followAttention();
listenToFolders(openFolder);
followCheckpoints();
refreshAgents();
restoreZoom();
forgetDraftsOfDeletedThreads();
registerActions(ACTIONS);
window.addEventListener("keydown", shieldComposition, { capture: true });
window.addEventListener("keydown", dispatchKey);

// The web view's own menu offers Back and Reload. It is of use only for cutting, copying and pasting.
window.addEventListener("contextmenu", (event) => {
  const inField = event.target instanceof Element && event.target.matches("input, textarea");
  if (!inField && getSelection()?.isCollapsed) event.preventDefault();
});

createRoot(document.getElementById("root") as HTMLElement).render(
  <StrictMode>
    <App />
  </StrictMode>,
);
