// The computers that the window knows, and the state of the link to each.

import { create } from "zustand";
import type { ComputerId } from "./backend";
import type { Calls } from "./generated";
import type { Computer } from "./generated-link";

export const LOCAL: ComputerId = "local";

/** This computer comes first. Empty for a moment at the start. */
export const useComputers = create<{ computers: Computer[] }>(() => ({ computers: [] }));

export function findComputer(id: ComputerId): Computer | undefined {
  return useComputers.getState().computers.find((computer) => computer.id === id);
}

export function useComputer(id: ComputerId | undefined): Computer | undefined {
  return useComputers(({ computers }) => computers.find((computer) => computer.id === id));
}

export function useHasOtherComputers(): boolean {
  return useComputers(({ computers }) => computers.length > 1);
}

/** For the middle of a sentence. */
export function nameOf(id: ComputerId): string {
  return id === LOCAL ? "this computer" : (findComputer(id)?.name ?? "that computer");
}

/** Differs for each new connection. Nothing while the link is down. */
export function connectionOf(computer: Computer | undefined): number | undefined {
  return computer?.link.state === "connected" ? computer.link.connection : undefined;
}

export function useConnection(id: ComputerId | undefined): number | undefined {
  return useComputers(({ computers }) => connectionOf(computers.find((computer) => computer.id === id)));
}

export function useIsConnected(id: ComputerId): boolean {
  return useConnection(id) !== undefined;
}

/** Hears of each new connection. What changed before it was not heard of, so it has to be read again. */
export function onConnected(listener: (id: ComputerId) => void): () => void {
  return useComputers.subscribe((now, before) => {
    for (const computer of now.computers) {
      const connection = connectionOf(computer);
      const earlier = connectionOf(before.computers.find(({ id }) => id === computer.id));
      if (connection !== undefined && connection !== earlier) listener(computer.id);
    }
  });
}

/** Waits for a connection other than `lost`. False if the computer is removed first. */
export function reconnected(id: ComputerId, lost: number | undefined): Promise<boolean> {
  return new Promise((resolve) => {
    const stop = useComputers.subscribe(check);
    function check() {
      const computer = findComputer(id);
      const isListed = computer !== undefined || id === LOCAL;
      if (isListed && [undefined, lost].includes(connectionOf(computer))) return;
      stop();
      resolve(isListed);
    }
    check();
  });
}

/** An older host lacks some calls. While the link is down nothing is known to be lacking. */
export function hasCall(computer: Computer | undefined, method: keyof Calls): boolean {
  return computer?.link.state !== "connected" || computer.link.calls.includes(method);
}

/** Makes one `T` for each computer, when it is first asked for. */
export function perComputer<T>(make: (id: ComputerId) => T): (id: ComputerId) => T {
  const made = new Map<ComputerId, T>();
  return (id) => {
    const value = made.get(id) ?? make(id);
    made.set(id, value);
    return value;
  };
}
