import { followComputers } from "./api/calls";
import { onConnected } from "./api/computers";
import { followOutbox } from "./parts/drafts/outbox";
import "./parts/styles/theme.css";
import "./parts/styles/base.css";
import { StrictMode } from "react";
import { createRoot } from "react-dom/client";
import { listenToFolders } from "./api/backend";
import { App } from "./app/App";
import { ACTIONS } from "./app/actions";
import { restoreZoom } from "./app/zoom";
import { openFolder } from "./new-thread/openFolder";
import { dispatchKey } from "./parts/actions/dispatch";
import { registerActions } from "./parts/actions/registry";
import { readEnvironment } from "./parts/agents/environment";
import { refreshAgents } from "./parts/agents/store";
import { followCheckpoints } from "./parts/checkpoints/store";
import { followOrphans } from "./parts/drafts/orphans";
import { followImages } from "./parts/drafts/sweep";
import { shieldComposition } from "./parts/lib/keys";
import { followProcesses } from "./parts/processes/store";
import { followAttention } from "./parts/threads/attention";
import { followThreads } from "./parts/threads/store";
import { followWaiting } from "./parts/threads/waiting";
import { tellMissedOutcome } from "./ship/missed";
import { followSteps } from "./ship/steps";
import { followUnsavedTexts } from "./slate/unsaved";

followThreads();
followAttention();
followWaiting();
followProcesses();
followSteps(tellMissedOutcome);
listenToFolders(openFolder);
followCheckpoints();
followOutbox();
followImages();
followOrphans();
followUnsavedTexts();
onConnected(readEnvironment);
onConnected(refreshAgents);
// After all that waits for a connection, since the first is announced at once.
followComputers();
restoreZoom();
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
