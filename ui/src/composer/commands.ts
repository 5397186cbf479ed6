import type { SlashCommand, ThreadSummary } from "../api/generated";
import { startNewThread } from "../new-thread/NewThreadDialog";
import { showSettings } from "../settings/SettingsDialog";
import type { Option, OptionName } from "./options";

/** A command that the window runs itself. The agent never sees it. */
export interface OwnCommand extends SlashCommand {
  /** Without it, a prompt that only begins with the command's name goes to the agent. */
  takesArgument?: boolean;
  /** Throws the usage for a wrong argument. */
  run: (argument: string) => unknown;
}

interface Context {
  thread: ThreadSummary;
  options: Option[];
  openPicker: (name: OptionName) => void;
}

export function ownCommands({ thread, options, openPicker }: Context): OwnCommand[] {
  return [
    ...options.map((option) => ({
      name: option.name,
      description: option.purpose,
      takesArgument: true,
      run: (argument: string) => (argument ? chooseByName(option, argument) : openPicker(option.name)),
    })),
    { name: "new", description: "Start a new thread in this folder", run: () => startNewThread(thread.folder) },
    { name: "settings", description: "Open Settings", run: () => showSettings() },
  ];
}

/** What runs the command that `text` is, if it is one. */
export function findCommand(text: string, commands: OwnCommand[]): (() => unknown) | undefined {
  const [, name, argument = ""] = /^\/(\S+)\s*(.*)$/s.exec(text.trimEnd()) ?? [];
  const command = commands.find((each) => each.name === name && (each.takesArgument || !argument));
  return command && (() => command.run(argument));
}

function chooseByName({ name, choices, choose }: Option, argument: string): Promise<unknown> {
  const wanted = argument.toLowerCase();
  const choice = choices.find(({ value, label }) => [value.toLowerCase(), label.toLowerCase()].includes(wanted));
  if (choice) return choose(choice.value);
  throw new Error(`“${argument}” is not among the choices; send /${name} alone to see them`);
}
