import { useState } from "react";
import { call } from "../api/calls";
import { hasCall, useComputer } from "../api/computers";
import type { ThreadCreateParams } from "../api/generated";
import { useCall } from "../api/useCall";
import { type Place, placeKey } from "../parts/threads/place";
import { useBases, withSetup } from "../project/newWorktree";
import { type Base, HEAD, paramsOf } from "./bases";
import { useChoices } from "./choices";

/**
 * Whether the thread gets a worktree, and which. That is as it was last chosen for the project, until it is chosen here:
 * then it also holds while the folder is changed. The host spells the folder out, since one project has many spellings.
 */
export function useWorktree({ computer, folder }: Place, settledFolder: string) {
  const { worktrees, bases: chosenBases, branch = "" } = useChoices();
  const [chosen, setChosen] = useState<boolean>();
  const host = useComputer(computer);
  const canSpell = hasCall(host, "folder/list");
  const spelt = useCall("folder/list", canSpell && settledFolder ? { computer, path: settledFolder } : null).result;
  const bases = useBases({ computer, folder: settledFolder });
  const keyOf = (path: string) => placeKey({ computer, folder: path });
  const project = keyOf(spelt?.path ?? settledFolder);
  const wanted = chosen ?? Boolean(worktrees?.[project]);

  function remember(key: string, next: boolean) {
    useChoices.setState(({ worktrees }) => ({ worktrees: { ...worktrees, [key]: next || undefined } }));
  }

  /** A quick Enter can come before the host's answers. */
  async function params(): Promise<Partial<ThreadCreateParams>> {
    const isSettled = folder === settledFolder;
    const known = isSettled ? spelt?.path : undefined;
    // A folder that cannot be listed is for `thread/create` to refuse.
    const spell = () =>
      call("folder/list", { computer, path: folder }).then(
        ({ path }) => path,
        () => folder,
      );
    const key = keyOf(known ?? (canSpell ? await spell() : folder));
    if (isSettled && bases?.problem) return { worktree: false };
    if (chosen !== undefined) remember(key, chosen);
    if (!(chosen ?? worktrees?.[key])) return { worktree: false };
    if (!hasCall(host, "worktree/bases")) return { worktree: true };
    const start = paramsOf(chosenBases?.[key] ?? HEAD);
    return { worktree: true, ...start, branch: branch.trim() || undefined, ...withSetup(computer) };
  }

  return {
    bases,
    wanted,
    base: chosenBases?.[project] ?? HEAD,
    branch,
    choose(next: boolean) {
      setChosen(next);
      if (spelt || !canSpell) remember(project, next);
    },
    setBase: (base: Base) => useChoices.setState({ bases: { ...chosenBases, [project]: base } }),
    setBranch: (name: string) => useChoices.setState({ branch: name }),
    params,
  };
}
