import { useEffect, useState } from "react";
import { installedPrograms } from "../api/backend";
import { useHasOtherComputers } from "../api/computers";
import { Check } from "../parts/components/Check";
import { Field, type Option, Radios } from "../parts/components/Fields";
import { Waiting } from "../parts/components/Spinner";
import { commandProblem, EDITORS, type Editor, OWN, SYSTEM, useEditorChoice } from "../parts/files/editors";
import styles from "./Settings.module.css";

const COMMAND_HELP = "{file} is the file’s whole path, and {line} the line’s number. No shell reads the command.";

export function EditorSettings() {
  const choice = useEditorChoice();
  const hasOthers = useHasOtherComputers();
  const [installed, setInstalled] = useState<string[]>();
  useEffect(() => {
    installedPrograms(EDITORS.flatMap(({ programs }) => programs)).then(setInstalled, () => setInstalled([]));
  }, []);
  if (!installed) return <Waiting>Looking for editors…</Waiting>;

  const programOf = (editor?: Editor) => editor?.programs.find((program) => installed.includes(program));
  function describe(editor: Editor): string | undefined {
    const here = programOf(editor);
    if (editor.inTerminal) return here ? "In a terminal." : "In a terminal, on a computer that has it.";
    if (!here) return "It is not on your PATH any more.";
    if (hasOthers) return editor.overSsh ? "On other computers too, over ssh." : "For this computer’s files only.";
    return undefined;
  }
  const offered = EDITORS.filter((each) => programOf(each) || each.id === choice.id || (each.inTerminal && hasOthers));
  const options: Option<string>[] = [
    {
      value: SYSTEM,
      label: "The system’s default",
      description: hasOthers ? "For this computer’s files only, and not at a line." : "It cannot go to a line.",
    },
    ...offered.map((editor) => ({ value: editor.id, label: editor.name, description: describe(editor) })),
    { value: OWN, label: "A command of my own", description: "For any other editor." },
  ];
  const choose = (id: string) =>
    useEditorChoice.setState({ id, program: programOf(EDITORS.find((editor) => editor.id === id)) });
  const problem = choice.command.trim() ? commandProblem(choice.command) : undefined;

  return (
    <div className={styles.editors}>
      <Radios label="My editor" options={options} value={choice.id} onChange={choose} />
      {choice.id === OWN && (
        <>
          <Field
            label="Command"
            help={problem ?? COMMAND_HELP}
            placeholder="geany --line {line} {file}"
            aria-invalid={Boolean(problem)}
            value={choice.command}
            onChange={(event) => useEditorChoice.setState({ command: event.target.value })}
          />
          <Check
            type="checkbox"
            label="Run it in a terminal, on the computer that has the file"
            checked={choice.inTerminal}
            onChange={(event) => useEditorChoice.setState({ inTerminal: event.target.checked })}
          />
        </>
      )}
    </div>
  );
}
