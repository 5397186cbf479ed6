import { useEffect, useState } from "react";
import type { ComputerId } from "../api/backend";
import type { Place } from "../parts/threads/place";
import { useChoices } from "./choices";
import { projectsOn } from "./PlacePickers";

type Folders = Record<ComputerId, string | undefined>;

/** Where the thread is to run. Each computer keeps its own folder, since a path of one means nothing on another. */
export function usePlace(initial: Place) {
  const [computer, setComputer] = useState(initial.computer);
  const [typed, setTyped] = useState<Folders>({ [initial.computer]: initial.folder });
  const [settled, setSettled] = useState(typed);
  const folder = typed[computer] ?? "";
  useEffect(() => {
    useChoices.setState({ place: { computer, folder } });
  }, [computer, folder]);

  const type = (path: string) => setTyped((all) => ({ ...all, [computer]: path }));
  return {
    place: { computer, folder },
    /** The folder as it was when it was last picked or left. */
    settledFolder: settled[computer] ?? "",
    type,
    settle(path: string) {
      type(path);
      setSettled((all) => ({ ...all, [computer]: path }));
    },
    goTo(other: ComputerId) {
      const withLatest = (all: Folders) => ({ [other]: projectsOn(other)[0], ...all });
      setComputer(other);
      setTyped(withLatest);
      setSettled(withLatest);
    },
  };
}
