import type { Access, AgentKind, Catalog } from "../../api/generated";

interface AgentTraits {
  name: string;
  description: string;
  placeholder: string;
  /** Its prompts are code, and typing one is the approval, so an access mode makes no difference. */
  runsScripts: boolean;
}

function codingAgent(name: string, description: string): AgentTraits {
  return { name, description, placeholder: `Ask ${name}…  @ for files, / for commands`, runsScripts: false };
}

export const AGENTS: Record<AgentKind, AgentTraits> = {
  claude: codingAgent("Claude Code", "Uses your own sign-in."),
  codex: codingAgent("Codex", "Uses your own sign-in."),
  opencode: codingAgent("OpenCode", "Uses your own providers."),
  cursor: codingAgent("Cursor", "Uses your own sign-in."),
  acp: codingAgent("ACP agent", "Runs the command that you set."),
  shell: {
    name: "Shell",
    description: "Runs each prompt as a script.",
    placeholder: "Type a shell script to run in the folder…",
    runsScripts: true,
  },
};

export const ACCESS: Record<Access, { label: string; description: string }> = {
  plan: { label: "Plan", description: "Reads, and changes nothing." },
  ask: { label: "Ask first", description: "Asks before edits and commands." },
  edit: { label: "Edit freely", description: "May ask before commands." },
  reviewed: { label: "Reviewed", description: "The agent’s own reviewer decides for you." },
  full: { label: "Full access", description: "Asks only where the agent itself insists." },
};

/** Why the agent's version, the account or a company's policy rules this mode out, if it does. */
export function whyUnavailable(access: Access, catalog: Catalog | undefined): string | undefined {
  return catalog?.unavailableModes.find((mode) => mode.access === access)?.reason;
}
