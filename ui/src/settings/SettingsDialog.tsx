import * as Tabs from "@radix-ui/react-tabs";
import { useState } from "react";
import { AgentSettings } from "../agents/AgentSettings";
import { call } from "../api/backend";
import { useAction } from "../api/useAction";
import { useCall } from "../api/useCall";
import { Dialog } from "../overlays/Dialog";
import { type DialogProps, showDialog } from "../overlays/dialogs";
import { showToast } from "../overlays/toast";
import { Refusal } from "../refusals/Refusal";
import { DiskUse } from "./DiskUse";
import { editsIn, Limits, type TypedLimits } from "./Limits";
import styles from "./Settings.module.css";

type Section = "agents" | "checkpoints";

export function showSettings(section: Section = "agents") {
  showDialog((close) => <SettingsDialog initialSection={section} onClose={close} />);
}

function SettingsDialog({ initialSection, onClose }: DialogProps & { initialSection: Section }) {
  const [section, setSection] = useState<string>(initialSection);
  const { result: view, error: unread, reload } = useCall("settings/read", {});
  const [typed, setTyped] = useState<TypedLimits>({});
  const { run, busy, error } = useAction();
  const edits = editsIn(typed);

  async function save() {
    await call("settings/write", Object.fromEntries(edits));
    onClose();
    showToast({ text: "Settings saved." });
  }
  const confirm = { label: "Save", run: () => run(save), busy, disabled: edits.length === 0 };

  return (
    <Dialog
      title="Settings"
      size="large"
      steady="tall"
      closeLabel={edits.length > 0 ? "Cancel" : "Close"}
      // Limits are saved only where the warning about them can be seen.
      confirm={section === "checkpoints" ? confirm : undefined}
      onClose={onClose}
    >
      <Tabs.Root className={styles.sections} value={section} onValueChange={setSection}>
        <Tabs.List className={styles.tabs} aria-label="Settings">
          <Tabs.Trigger value="agents">Agents</Tabs.Trigger>
          <Tabs.Trigger value="checkpoints">Checkpoints</Tabs.Trigger>
        </Tabs.List>
        <Tabs.Content className={styles.section} value="agents" tabIndex={-1}>
          <p>Respool runs your own agents, with your sign-in, instructions, skills and MCP servers.</p>
          <AgentSettings />
        </Tabs.Content>
        <Tabs.Content className={styles.section} value="checkpoints" tabIndex={-1}>
          <p>How much Respool keeps of your files. Conversations stay until you delete them.</p>
          {unread && <Refusal error={unread} onRetry={reload} />}
          {view && <Limits view={view} typed={typed} onType={setTyped} />}
          {error && <Refusal error={error} />}
          <DiskUse />
        </Tabs.Content>
      </Tabs.Root>
    </Dialog>
  );
}
