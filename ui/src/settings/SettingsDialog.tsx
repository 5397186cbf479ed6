import * as Tabs from "@radix-ui/react-tabs";
import { useState } from "react";
import type { ComputerId } from "../api/backend";
import { call } from "../api/calls";
import { LOCAL, useComputer, useIsConnected } from "../api/computers";
import { isLinkError } from "../api/errors";
import { computerOf } from "../api/threadIds";
import { useAction } from "../api/useAction";
import { useCall } from "../api/useCall";
import { ComputerList } from "../computers/ComputerList";
import { LinkNotice } from "../computers/LinkNotice";
import { Callout } from "../parts/components/Callout";
import { ComputerChoice } from "../parts/computers/ComputerChoice";
import { Needs } from "../parts/computers/Needs";
import { Dialog } from "../parts/overlays/Dialog";
import { type DialogProps, showDialog } from "../parts/overlays/dialogs";
import { showToast } from "../parts/overlays/toast";
import { Refusal } from "../parts/refusals/Refusal";
import { withComputer } from "../parts/threads/place";
import { selectedThread } from "../parts/threads/store";
import { AgentSettings } from "./AgentSettings";
import { DiskUse } from "./DiskUse";
import { EditorSettings } from "./EditorSettings";
import { Grants } from "./Grants";
import { LIMITS, Limits, WorktreeCopies } from "./Limits";
import { editsIn, firstInvalid, type Limit, removesCheckpoints, type Typed, VALID_LIMIT } from "./limitEdits";
import styles from "./Settings.module.css";

type Section = "agents" | "grants" | "checkpoints" | "threads" | "editor" | "computers";

const THREAD_LIMITS: Limit[] = ["subThreadDepth", "subThreadsAtOnce"];

/** Without a computer, they are those of the thread in view. */
export function showSettings(
  section: Section = "agents",
  computer: ComputerId = computerOf(selectedThread()?.id ?? ""),
) {
  showDialog((close) => <SettingsDialog initialSection={section} initialComputer={computer} onClose={close} />);
}

interface Props extends DialogProps {
  initialSection: Section;
  initialComputer: ComputerId;
}

function SettingsDialog({ initialSection, initialComputer, onClose }: Props) {
  const [chosen, setChosen] = useState(initialComputer);
  // The chosen one can be removed meanwhile.
  const computer = useComputer(chosen)?.id ?? LOCAL;
  const connected = useIsConnected(computer);
  const [section, setSection] = useState<string>(initialSection);
  const { result: view, error: unread, reload } = useCall("settings/read", { computer });
  const [typedOn, setTypedOn] = useState<Record<ComputerId, Typed | undefined>>({});
  const typed = typedOn[computer] ?? {};
  const { run, busy, error, clearError } = useAction();
  const edits = editsIn(typed);
  const edited = Object.keys(edits).length > 0;
  const form = view && { view, typed, onType: setTyped };

  function setTyped(now: Typed) {
    setTypedOn({ [computer]: now });
    clearError();
  }

  async function save() {
    const invalid = firstInvalid(typed);
    if (invalid) {
      setSection(THREAD_LIMITS.includes(invalid) ? "threads" : "checkpoints");
      throw new Error(`Nothing was saved: “${LIMITS[invalid].label}” needs ${VALID_LIMIT}.`);
    }
    await call("settings/write", { computer, ...edits });
    onClose();
    showToast({ text: `${withComputer("Settings saved", computer)}.` });
  }
  const whose = (
    <>
      <ComputerChoice
        value={computer}
        locked={edited ? "Save or cancel your changes first" : undefined}
        onChange={setChosen}
      />
      {!connected && <LinkNotice computer={computer} />}
    </>
  );
  const confirm = { label: "Save", run: () => run(save), busy, disabled: !edited };

  return (
    <Dialog
      title="Settings"
      size="large"
      steady="tall"
      closeLabel={edited ? "Cancel" : "Close"}
      confirm={edited || section === "checkpoints" || section === "threads" ? confirm : undefined}
      onClose={onClose}
    >
      <Tabs.Root className={styles.sections} value={section} onValueChange={setSection}>
        <Tabs.List className={styles.tabs} aria-label="Settings">
          <Tabs.Trigger value="agents">Agents</Tabs.Trigger>
          <Tabs.Trigger value="grants">Always allow</Tabs.Trigger>
          <Tabs.Trigger value="checkpoints">Checkpoints</Tabs.Trigger>
          <Tabs.Trigger value="threads">Threads</Tabs.Trigger>
          <Tabs.Trigger value="editor">Editor</Tabs.Trigger>
          <Tabs.Trigger value="computers">Computers</Tabs.Trigger>
        </Tabs.List>
        <Tabs.Content className={styles.section} value="agents" tabIndex={-1}>
          {whose}
          <p>Respool runs your own agents, with your sign-in, instructions, skills and MCP servers.</p>
          {connected && <AgentSettings key={computer} computer={computer} />}
        </Tabs.Content>
        <Tabs.Content className={styles.section} value="grants" tabIndex={-1}>
          {whose}
          <p>
            What an agent may do without asking, and the commands from respool.toml that you approved, in a project and
            its worktrees. For an agent, a removal counts from each thread’s next turn.
          </p>
          <Needs computer={computer} call="grant/list">
            {connected && <Grants key={computer} computer={computer} />}
          </Needs>
        </Tabs.Content>
        <Tabs.Content className={styles.section} value="checkpoints" tabIndex={-1}>
          {whose}
          <p>How much Respool keeps of your files. Conversations stay until you delete them.</p>
          {form && <Limits names={["turnsKept", "daysKept", "maxFileMb", "maxTotalMb"]} {...form} />}
          {connected && <DiskUse computer={computer} />}
        </Tabs.Content>
        <Tabs.Content className={styles.section} value="threads" tabIndex={-1}>
          {whose}
          <p>The limits are for the sub-threads that agents start. Those that you start do not count.</p>
          {form && <Limits names={THREAD_LIMITS} {...form} />}
          {form && <WorktreeCopies {...form} />}
        </Tabs.Content>
        <Tabs.Content className={styles.section} value="editor" tabIndex={-1}>
          <p>The program that “Open in my editor” starts. Your choice is saved at once.</p>
          <EditorSettings />
        </Tabs.Content>
        <Tabs.Content className={styles.section} value="computers" tabIndex={-1}>
          <p>Each computer runs its own threads, with its own agents, checkpoints and settings.</p>
          <ComputerList />
        </Tabs.Content>
      </Tabs.Root>
      {/* Outside the tabs, since Save saves them all. */}
      {view && removesCheckpoints(edits, view.settings) && (
        <Callout tone="warning">Saving removes the checkpoints that are past the lower limit, for good.</Callout>
      )}
      {unread && !isLinkError(unread) && <Refusal error={unread} onRetry={reload} />}
      {error && <Refusal error={error} />}
    </Dialog>
  );
}
