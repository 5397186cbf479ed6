import { useEffect, useMemo } from "react";
import { useStore } from "zustand";
import { useWentWithHost } from "../api/failures";
import type { ThreadId } from "../api/generated";
import { computerOf } from "../api/threadIds";
import { useNotification, useReconnect } from "../api/useNotification";
import { useHandler } from "../parts/actions/registry";
import { remembered } from "../parts/lib/remembered";
import { togglePane } from "../parts/panes/togglePane";
import { keepSeen, slateOf } from "./live";

const useHidden = remembered<Record<ThreadId, true | undefined>>("hidden-slates", {});

function showSlate(threadId: ThreadId, shown: boolean) {
  useHidden.setState({ [threadId]: shown ? undefined : true });
}

/** Keeps a thread's slate current. The caller is drawn again only when the panel comes or goes. */
export function useSlate(threadId: ThreadId) {
  const live = useMemo(() => slateOf(threadId), [threadId]);
  useNotification(({ method, params }) => method === "slate/changed" && params.threadId === threadId && live.refresh());
  useReconnect(computerOf(threadId), live.refresh);
  useEffect(() => {
    keepSeen(live);
    live.refresh();
  }, [live]);

  const wentWithHost = useWentWithHost(useStore(live.store, ({ error }) => error));
  const exists = useStore(live.store, ({ slate, error }) =>
    Boolean((error && !wentWithHost) || slate?.blocks.length || slate?.running.length),
  );
  const empty = useStore(live.store, ({ slate }) => slate?.blocks.length === 0);
  const hidden = useHidden((all) => all[threadId] ?? false);
  // The next slate is a new one, which opens like the first.
  useEffect(() => {
    if (empty && hidden) showSlate(threadId, true);
  }, [threadId, empty, hidden]);

  const toggle = () => togglePane("slate", () => showSlate(threadId, hidden));
  useHandler("window.slate", toggle, exists);
  return { live, exists, open: exists && !hidden, toggle };
}
