import type { SlashCommand } from "../../api/generated";
import type { Method } from "../../api/methods";
import type { Option, OptionName } from "./options";

/** A command that the window runs itself. The agent never sees it. */
export interface OwnCommand extends SlashCommand {
  /** Without it, a prompt that only begins with the command's name goes to the agent. */
  takesArgument?: boolean;
  /** It cannot run here. It is not suggested, and still never reaches the agent. */
  hidden?: boolean;
  /** Throws the usage for a wrong argument. */
  run: (argument: string) => unknown;
}

/** The commands that act on a thread's turns or files, and the call that each needs. */
export const THREAD_COMMANDS: Record<string, Method> = {
  rewind: "rewind/apply",
  bisect: "history/bisect",
  undo: "edit/undo",
  branch: "thread/fork",
  checkpoint: "checkpoint/create",
  clear: "thread/clear",
};

export function withArgument(name: string, description: string, run: OwnCommand["run"]): OwnCommand {
  return { name, description, takesArgument: true, run };
}

/** `/model` and its like. */
export function optionCommands(options: Option[], openPicker: (name: OptionName) => void): OwnCommand[] {
  return options.map((option) =>
    withArgument(option.name, option.purpose, (argument) =>
      argument ? chooseByName(option, argument) : openPicker(option.name),
    ),
  );
}

/** What runs the command that `text` is, if it is one. Any other first word, such as `/bin/ls`, is the agent's. */
export function findCommand(text: string, commands: OwnCommand[]): (() => unknown) | undefined {
  const [, name, argument = ""] = /^\/(\S+)\s*(.*)$/s.exec(text.trimEnd()) ?? [];
  const command = commands.find((each) => each.name === name && (each.takesArgument || !argument));
  return command && (() => command.run(argument));
}

function chooseByName({ name, choices, choose }: Option, argument: string): unknown {
  const wanted = argument.toLowerCase();
  const choice = choices.find(({ value, label }) => [value.toLowerCase(), label.toLowerCase()].includes(wanted));
  if (!choice) throw new Error(`“${argument}” is not among the choices; send /${name} alone to see them`);
  if (choice.unavailable) throw new Error(choice.unavailable);
  return choose(choice.value);
}
