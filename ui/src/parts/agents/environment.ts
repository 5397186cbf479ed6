// What agents get from the user's login shell.

import { createStore, useStore } from "zustand";
import type { ComputerId } from "../../api/backend";
import { call } from "../../api/calls";
import { perComputer } from "../../api/computers";
import { toApiError, unlessLinkError } from "../../api/errors";
import type { ApiError, ShellEnvironment } from "../../api/generated";
import { refreshAgents } from "./store";

interface State {
  environment?: ShellEnvironment;
  error?: ApiError;
  reading: boolean;
  /** Whether the user has waved its problem away, until the next start. */
  dismissed?: boolean;
  /** Goes up each time that the shell has been asked again, which outdates what the agents last said. */
  round: number;
}

export const environmentOf = perComputer(() => createStore<State>(() => ({ reading: false, round: 0 })));

export function useEnvironment(computer: ComputerId): State {
  return useStore(environmentOf(computer));
}

export async function readEnvironment(computer: ComputerId, refresh?: true) {
  const store = environmentOf(computer);
  store.setState({ reading: true });
  try {
    const environment = await call("environment/read", { computer, refresh });
    store.setState(({ round }) => ({ environment, error: undefined, round: refresh ? round + 1 : round }));
    if (refresh) refreshAgents(computer);
  } catch (thrown) {
    store.setState({ error: unlessLinkError(toApiError(thrown)) });
  }
  store.setState({ reading: false });
}
