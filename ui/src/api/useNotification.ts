import { useEffect, useEffectEvent } from "react";
import type { ComputerId } from "./backend";
import { type Listener, listen } from "./calls";
import { onConnected } from "./computers";

/** Listens for as long as the component is shown. */
export function useNotification(listener: Listener) {
  const hear = useEffectEvent(listener);
  useEffect(() => listen((notification, computer) => hear(notification, computer)), []);
}

/** Runs `readAgain` at each new connection to the computer, for as long as the component is shown. */
export function useReconnect(computer: ComputerId | undefined, readAgain: () => void) {
  const hear = useEffectEvent((connected: ComputerId) => connected === computer && readAgain());
  useEffect(() => onConnected((connected) => hear(connected)), []);
}
