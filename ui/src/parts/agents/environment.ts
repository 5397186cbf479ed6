// What agents get from the user's login shell.

import { create } from "zustand";
import { call } from "../../api/backend";
import { toApiError } from "../../api/errors";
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

export const useEnvironment = create<State>(() => ({ reading: false, round: 0 }));

export async function readEnvironment(refresh?: true) {
  useEnvironment.setState({ reading: true });
  try {
    const environment = await call("environment/read", { refresh });
    useEnvironment.setState(({ round }) => ({ environment, error: undefined, round: refresh ? round + 1 : round }));
    if (refresh) refreshAgents();
  } catch (thrown) {
    useEnvironment.setState({ error: toApiError(thrown) });
  }
  useEnvironment.setState({ reading: false });
}
