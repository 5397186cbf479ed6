import type { Access, AgentKind } from "../api/generated";

interface AgentLook {
  name: string;
  description: string;
  placeholder: string;
  /** Its prompts are code, and typing one is the approval, so an access mode makes no difference. */
  runsScripts: boolean;
}

export const AGENTS: Record<AgentKind, AgentLook> = {
  claude: {
    name: "Claude Code",
    description: "Uses your own sign-in.",
    placeholder: "Ask Claude Code…",
    runsScripts: false,
  },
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
  edit: { label: "Edit freely", description: "Asks only before commands." },
  full: { label: "Full access", description: "Never asks, whatever it does." },
};
