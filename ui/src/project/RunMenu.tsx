import * as Menu from "@radix-ui/react-dropdown-menu";
import {
  ChevronDown,
  CircleStop,
  ExternalLink,
  PackageOpen,
  Pencil,
  Play,
  Plus,
  RotateCw,
  TriangleAlert,
} from "lucide-react";
import { type ReactNode, useState } from "react";
import type { Project, ThreadSummary } from "../api/generated";
import { computerOf } from "../api/threadIds";
import type { Reading } from "../api/useCall";
import { useHandler } from "../parts/actions/registry";
import { Button } from "../parts/components/Button";
import { sentence } from "../parts/lib/sentence";
import { isDialogOpen } from "../parts/overlays/dialogs";
import menu from "../parts/overlays/Menu.module.css";
import { menuLayer } from "../parts/overlays/menuLayer";
import { openPort } from "../parts/ports/open";
import { PickerItem } from "../parts/prompt/Picker";
import { showTerminal } from "../parts/terminals/store";
import { runCommand, runSetup } from "./commands";
import { showProjectEditor } from "./ProjectEditor";
import styles from "./Run.module.css";
import type { Run } from "./runs";
import type { Stopper } from "./useStop";

interface Props {
  thread: ThreadSummary;
  reading: Reading<Project>;
  runs: Run[];
  stopper: Stopper;
}

export function RunMenu({ thread, reading: { result: project, error }, runs, stopper }: Props) {
  const [open, setOpen] = useState(false);
  useHandler("project.run", () => setOpen(true));
  const problem = project?.problem ?? error?.message;
  const isRunning = runs.some(({ running }) => running);
  const hasNoFile = project?.text === null && !problem;
  const port = thread.worktree?.port;

  return (
    <Menu.Root modal={false} open={open} onOpenChange={setOpen}>
      <Menu.Trigger asChild>
        <Button look="quiet" small aria-label="Run a command" title="Run a command">
          <span className={styles.mark}>
            {project?.problem ? <TriangleAlert className={styles.warning} /> : <Play />}
            {isRunning && <span className={styles.dot} />}
          </span>
          <ChevronDown className={styles.chevron} />
        </Button>
      </Menu.Trigger>
      <Menu.Portal container={menuLayer}>
        <Menu.Content
          className={`${menu.menu} ${styles.menu}`}
          align="end"
          sideOffset={6}
          collisionPadding={8}
          loop
          onCloseAutoFocus={(event) => isDialogOpen() && event.preventDefault()}
        >
          {problem && <Menu.Label className={styles.note}>{sentence(problem)}</Menu.Label>}
          {runs.map((run) => (
            <RunItems key={run.name} thread={thread} run={run} stopper={stopper} />
          ))}
          {runs.length > 0 && <Menu.Separator className={menu.separator} />}
          {project?.setup && (
            <CommandItem
              mark={<PackageOpen />}
              name="Run setup"
              command={project.setup.command}
              run={() => runSetup(thread)}
            />
          )}
          <PickerItem
            icon={hasNoFile ? Plus : Pencil}
            label={hasNoFile ? "Add commands to run" : "Edit respool.toml"}
            run={() => showProjectEditor(thread)}
          />
          {port && (
            <Menu.Label className={styles.note}>
              This worktree has ten ports, from <code>RESPOOL_PORT={port}</code>
            </Menu.Label>
          )}
        </Menu.Content>
      </Menu.Portal>
    </Menu.Root>
  );
}

function RunItems({ thread, run, stopper }: { thread: ThreadSummary; run: Run; stopper: Stopper }) {
  const { name, command, running, isInFile } = run;
  if (!running)
    return <CommandItem mark={<Play />} name={name} command={command} run={() => runCommand(thread, name)} />;
  const stop = stopper(running.id);
  return (
    <>
      <CommandItem
        mark={<span className={styles.dot} />}
        name={`${name} is running`}
        command={command}
        run={() => showTerminal(thread.id, running.id)}
      />
      <Menu.Group className={styles.under}>
        {running.ports.map((port) => (
          <PickerItem
            key={port}
            icon={ExternalLink}
            label={`Open port ${port}`}
            run={() => openPort(computerOf(thread.id), port)}
          />
        ))}
        {isInFile && (
          <PickerItem icon={RotateCw} label={`Restart ${name}`} run={() => runCommand(thread, name, running)} />
        )}
        <PickerItem icon={CircleStop} label={`${stop.label} ${name}`} run={stop.run} />
      </Menu.Group>
    </>
  );
}

function CommandItem({
  mark,
  name,
  command,
  run,
}: {
  mark: ReactNode;
  name: string;
  command: string;
  run: () => void;
}) {
  return (
    <Menu.Item className={menu.item} aria-label={`${name} ${command}`} title={command} onSelect={run}>
      {mark}
      <bdi className="one-line">{name}</bdi> <code className="one-line">{command}</code>
    </Menu.Item>
  );
}
