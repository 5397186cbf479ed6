import { hasCall, nameOf } from "../api/computers";
import type { SlashCommand, ThreadSummary } from "../api/generated";
import type { Computer } from "../api/generated-link";
import type { Method } from "../api/methods";
import { branchCommand } from "../fork/ForkDialog";
import { showKeys } from "../keys/KeysDialog";
import { startNewThread } from "../new-thread/NewThreadDialog";
import { placeOfThread } from "../parts/threads/place";
import { showSettings } from "../settings/SettingsDialog";
import { clearConversation } from "../summary/clear";
import { nameCheckpoint, showNameCheckpoint } from "../time-machine/named";
import { rewindCommand } from "../time-machine/rewindCommand";
import { undoLastEdit } from "../time-machine/undoEdit";
import type { Option, OptionName } from "./options";

/** A command that the window runs itself. The agent never sees it. */
export interface OwnCommand extends SlashCommand {
  /** Without it, a prompt that only begins with the command's name goes to the agent. */
  takesArgument?: boolean;
  /** The host lacks its call. It is not suggested, and still never reaches the agent. */
  hidden?: boolean;
  /** Throws the usage for a wrong argument. */
  run: (argument: string) => unknown;
}

interface Context {
  thread: ThreadSummary;
  computer: Computer | undefined;
  options: Option[];
  openPicker: (name: OptionName) => void;
}

const NEEDS: Record<string, Method> = {
  rewind: "rewind/apply",
  undo: "edit/undo",
  branch: "thread/fork",
  checkpoint: "checkpoint/create",
  clear: "thread/clear",
};

export function ownCommands(context: Context): OwnCommand[] {
  const { computer } = context;
  return allCommands(context).map((command) => {
    const needs = NEEDS[command.name];
    if (!computer || !needs || hasCall(computer, needs)) return command;
    const run = () => {
      throw new Error(`The host on ${nameOf(computer.id)} is too old for /${command.name}. Update it first.`);
    };
    return { ...command, hidden: true, run };
  });
}

function allCommands({ thread, options, openPicker }: Context): OwnCommand[] {
  return [
    withArgument("rewind", "Open the Time Machine, or go back to before a turn: /rewind 3", (argument) =>
      rewindCommand(thread, argument),
    ),
    alone("undo", "Reverse the agent’s newest change to a file", () => undoLastEdit(thread.id)),
    withArgument("branch", "Fork this thread, from its latest reply or an earlier one: /branch 3", (argument) =>
      branchCommand(thread, argument),
    ),
    withArgument("checkpoint", "Keep the folder as it is now, under a name", (name) =>
      name ? nameCheckpoint(thread, name) : showNameCheckpoint(thread),
    ),
    alone("clear", "Start a new conversation in this thread", () => clearConversation(thread)),
    ...options.map((option) =>
      withArgument(option.name, option.purpose, (argument) =>
        argument ? chooseByName(option, argument) : openPicker(option.name),
      ),
    ),
    { name: "new", description: "Start a new thread in this folder", run: () => startNewThread(placeOfThread(thread)) },
    { name: "keys", description: "See and change the keys", run: showKeys },
    { name: "settings", description: "Open Settings", run: () => showSettings() },
  ];
}

function withArgument(name: string, description: string, run: OwnCommand["run"]): OwnCommand {
  return { name, description, takesArgument: true, run };
}

/** For a name that an agent may have too, and whose command there would move files or turns behind Respool's back. */
function alone(name: string, description: string, run: () => unknown): OwnCommand {
  return withArgument(name, description, (argument) => {
    if (argument) throw new Error(`Usage: /${name}, with nothing after it.`);
    return run();
  });
}

/** What runs the command that `text` is, if it is one. Any other first word, such as `/bin/ls`, is the agent's. */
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
