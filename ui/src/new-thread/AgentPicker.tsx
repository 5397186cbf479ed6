import { Settings } from "lucide-react";
import type { ComputerId } from "../api/backend";
import type { AgentInfo, AgentKind } from "../api/generated";
import { AGENTS } from "../parts/agents/kinds";
import { Picker, PickerItem } from "../parts/prompt/Picker";
import { showSettings } from "../settings/SettingsDialog";

interface Props {
  computer: ComputerId;
  agents: AgentInfo[];
  chosen?: AgentInfo;
  onChoose: (agent: AgentKind) => void;
}

export function AgentPicker({ computer, agents, chosen, onChoose }: Props) {
  const usableFirst = agents.toSorted((one, other) => Number(Boolean(one.problem)) - Number(Boolean(other.problem)));
  const choices = usableFirst.map(({ agent, name, problem }) => ({
    value: agent,
    label: name,
    description: AGENTS[agent].description,
    unavailable: problem ?? undefined,
    brief: true,
  }));
  const shown = chosen?.name ?? "Choose an agent";
  return (
    <Picker
      option={{
        label: "Agent",
        value: chosen?.agent ?? "",
        shown,
        choices,
        choose: (agent) => onChoose(agent as AgentKind),
      }}
    >
      {agents.some(({ problem }) => problem) && (
        <PickerItem icon={Settings} label="Set up agents in Settings" run={() => showSettings("agents", computer)} />
      )}
    </Picker>
  );
}
