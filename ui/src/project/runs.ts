import type { Project, Terminal } from "../api/generated";

export interface Run {
  name: string;
  command: string;
  /** Its terminal, while it runs. */
  running?: Terminal;
  /** False for one that has left the file since it was started. */
  isInFile: boolean;
}

/** In the file's order. What still runs stays in reach, whatever has become of the file. */
export function runsOf(project: Project | undefined, terminals: Terminal[]): Run[] {
  const live = terminals.filter(({ kind, exit }) => kind === "run" && !exit);
  const named = (project?.run ?? []).map(({ name, command }) => {
    const running = live.find(({ title }) => title === name);
    return { name, command: running?.command ?? command, running, isInFile: true };
  });
  const gone = live.filter((terminal) => !named.some(({ running }) => running === terminal));
  return [
    ...named,
    ...gone.map((running) => ({ name: running.title, command: running.command ?? "", running, isInFile: false })),
  ];
}
