import * as Tabs from "@radix-ui/react-tabs";
import { useState } from "react";
import { call } from "../api/backend";
import { useAction } from "../api/useAction";
import { useCall } from "../api/useCall";
import { Callout } from "../parts/components/Callout";
import { Dialog } from "../parts/overlays/Dialog";
import { type DialogProps, showDialog } from "../parts/overlays/dialogs";
import { showToast } from "../parts/overlays/toast";
import { Refusal } from "../parts/refusals/Refusal";
import { AgentSettings } from "./AgentSettings";
import { DiskUse } from "./DiskUse";
import { editsIn, Limits, removesCheckpoints, type Typed, WorktreeCopies } from "./Limits";
import styles from "./Settings.module.css";

type Section = "agents" | "checkpoints" | "threads";

export function showSettings(section: Section = "agents") {
  showDialog((close) => <SettingsDialog initialSection={section} onClose={close} />);
}

function SettingsDialog({ initialSection, onClose }: DialogProps & { initialSection: Section }) {
  const [section, setSection] = useState<string>(initialSection);
  const { result: view, error: unread, reload } = useCall("settings/read", {});
  const [typed, setTyped] = useState<Typed>({});
  const { run, busy, error } = useAction();
  const edits = editsIn(typed);
  const edited = Object.keys(edits).length > 0;
  const form = view && { view, typed, onType: setTyped };

  async function save() {
    await call("settings/write", edits);
    onClose();
    showToast({ text: "Settings saved." });
  }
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
          <Tabs.Trigger value="checkpoints">Checkpoints</Tabs.Trigger>
          <Tabs.Trigger value="threads">Threads</Tabs.Trigger>
        </Tabs.List>
        <Tabs.Content className={styles.section} value="agents" tabIndex={-1}>
          <p>Respool runs your own agents, with your sign-in, instructions, skills and MCP servers.</p>
          <AgentSettings />
        </Tabs.Content>
        <Tabs.Content className={styles.section} value="checkpoints" tabIndex={-1}>
          <p>How much Respool keeps of your files. Conversations stay until you delete them.</p>
          {form && <Limits names={["turnsKept", "daysKept", "maxFileMb", "maxTotalMb"]} {...form} />}
          <DiskUse />
        </Tabs.Content>
        <Tabs.Content className={styles.section} value="threads" tabIndex={-1}>
          <p>The limits are for the sub-threads that agents start. Those that you start do not count.</p>
          {form && <Limits names={["subThreadDepth", "subThreadsAtOnce"]} {...form} />}
          {form && <WorktreeCopies {...form} />}
        </Tabs.Content>
      </Tabs.Root>
      {/* Outside the tabs, since Save saves them all. */}
      {view && removesCheckpoints(edits, view.settings) && (
        <Callout tone="warning">Saving removes the checkpoints that are past the lower limit, for good.</Callout>
      )}
      {unread && <Refusal error={unread} onRetry={reload} />}
      {error && <Refusal error={error} />}
    </Dialog>
  );
}
