import { hasCall, nameOf } from "../api/computers";
import type { ThreadSummary } from "../api/generated";
import type { Computer } from "../api/generated-link";
import { branchCommand } from "../fork/ForkDialog";
import { showKeys } from "../keys/KeysDialog";
import { startNewThread } from "../new-thread/NewThreadDialog";
import { type OwnCommand, optionCommands, THREAD_COMMANDS, withArgument } from "../parts/prompt/commands";
import type { Option, OptionName } from "../parts/prompt/options";
import { placeOfThread } from "../parts/threads/place";
import { showSettings } from "../settings/SettingsDialog";
import { clearConversation } from "../summary/clear";
import { nameCheckpoint, showNameCheckpoint } from "../time-machine/named";
import { rewindCommand } from "../time-machine/rewindCommand";
import { showBisect } from "../time-machine/TimeMachine";
import { undoLastEdit } from "../time-machine/undoEdit";

interface Context {
  thread: ThreadSummary;
  computer: Computer | undefined;
  options: Option[];
  openPicker: (name: OptionName) => void;
}

export function ownCommands(context: Context): OwnCommand[] {
  const { computer } = context;
  return allCommands(context).map((command) => {
    const needs = THREAD_COMMANDS[command.name];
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
    withArgument("bisect", "Find the step that broke a command: /bisect npm test", (command) =>
      showBisect(thread, command),
    ),
    alone("undo", "Reverse the agent’s newest change to a file", () => undoLastEdit(thread.id)),
    withArgument("branch", "Fork this thread, from its latest reply or an earlier one: /branch 3", (argument) =>
      branchCommand(thread, argument),
    ),
    withArgument("checkpoint", "Keep the folder as it is now, under a name", (name) =>
      name ? nameCheckpoint(thread, name) : showNameCheckpoint(thread),
    ),
    alone("clear", "Start a new conversation in this thread", () => clearConversation(thread)),
    ...optionCommands(options, openPicker),
    { name: "new", description: "Start a new thread in this folder", run: () => startNewThread(placeOfThread(thread)) },
    { name: "keys", description: "See and change the keys", run: showKeys },
    { name: "settings", description: "Open Settings", run: () => showSettings() },
  ];
}

/** For a name that an agent may have too, and whose command there would move files or turns behind Respool's back. */
function alone(name: string, description: string, run: () => unknown): OwnCommand {
  return withArgument(name, description, (argument) => {
    if (argument) throw new Error(`Usage: /${name}, with nothing after it.`);
    return run();
  });
}
