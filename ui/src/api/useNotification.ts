import { useEffect, useEffectEvent } from "react";
import { listen } from "./backend";
import type { Notification } from "./generated";

/** Listens for as long as the component is shown. */
export function useNotification(listener: (notification: Notification) => void) {
  const hear = useEffectEvent(listener);
  useEffect(() => listen((notification) => hear(notification)), []);
}
