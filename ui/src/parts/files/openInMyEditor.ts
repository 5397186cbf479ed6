import { type ComputerId, openInEditor, startEditor } from "../../api/backend";
import { findComputer, hasCall, LOCAL, nameOf } from "../../api/computers";
import { computerOf } from "../../api/threadIds";
import { isDialogOpen } from "../overlays/dialogs";
import { showToast } from "../overlays/toast";
import { attempt } from "../refusals/attempt";
import { openTerminal } from "../terminals/store";
import type { Place } from "../threads/place";
import { selectedThread } from "../threads/store";
import { commandProblem, EDITORS, OWN, ownCommand, useEditorChoice } from "./editors";
import { absolutePath } from "./paths";

export const OPEN_IN_EDITOR = "Open in my editor";

/** In the editor that is chosen in Settings. `path` is from the folder, or absolute. */
export function openInMyEditor(place: Place, path: string, line = 1) {
  return attempt("Could not open the file", () => open(place, path, line));
}

async function open({ computer, folder }: Place, path: string, line: number) {
  const choice = useEditorChoice.getState();
  const file = absolutePath(folder, path);
  const editor = EDITORS.find(({ id }) => id === choice.id);
  const program = choice.program ?? editor?.programs[0] ?? "";

  if (choice.id === OWN) {
    const problem = commandProblem(choice.command);
    if (problem) throw new Error(`${problem} Change it in Settings, under Editor.`);
    const words = ownCommand(choice.command, file, line);
    if (choice.inTerminal) return runInTerminal(computer, words);
    if (computer === LOCAL) return startEditor(words);
  } else if (editor?.inTerminal) {
    return runInTerminal(computer, [program, ...editor.at(file, line)]);
  } else if (computer === LOCAL) {
    return editor ? startEditor([program, ...editor.at(file, line)]) : openInEditor(computer, folder, path);
  } else if (editor?.overSsh) {
    return startEditor([program, ...editor.overSsh(nameOf(computer).replace(/^ssh:\/\//, ""))(file, line)]);
  }
  throw new Error(
    `${editor?.name ?? "Your editor"} cannot open a file on ${nameOf(computer)}. ` +
      "VS Code, Cursor, Zed and editors that run in a terminal can. Choose one in Settings, under Editor.",
  );
}

async function runInTerminal(computer: ComputerId, words: string[]) {
  const thread = selectedThread();
  if (!thread || computerOf(thread.id) !== computer)
    throw new Error(`Your editor runs in a thread’s terminal. Open a thread on ${nameOf(computer)} first.`);
  if (!hasCall(findComputer(computer), "terminal/open"))
    throw new Error(`Your editor runs in a terminal. Update Respool on ${nameOf(computer)} to have terminals there.`);
  await openTerminal(thread.id, { arguments: words });
  if (isDialogOpen()) showToast({ text: "Your editor is open in a terminal, behind this dialog." });
}
