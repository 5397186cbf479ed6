// What tool calls are called, whichever agent made them.

import type { Item } from "../../api/generated";
import { capitalize, count } from "../../parts/lib/format";

export type Tool = Extract<Item, { type: "tool" }>;

/** What a kind of call is, and what some number of them did. */
export interface Kind {
  noun: string;
  did: (amount: number) => string;
  /** Whether it is counted by its files, however often each was touched. */
  byFile?: boolean;
}

const counted = (verb: string, noun: string) => (amount: number) => `${verb} ${count(amount, noun)}`;
const repeated = (words: string) => (amount: number) => (amount > 1 ? `${words} ${amount} times` : words);

const OTHER: Kind = { noun: "call", did: counted("made", "tool call") };

/** With the names that Claude Code, Codex and the ACP agents have for each. */
const KINDS: [names: string[], Kind][] = [
  [["Read", "View image"], { noun: "read", did: counted("read", "file"), byFile: true }],
  [["Edit", "Write", "MultiEdit", "NotebookEdit"], { noun: "edit", did: counted("edited", "file"), byFile: true }],
  [["Delete"], { noun: "deletion", did: counted("deleted", "file"), byFile: true }],
  [["Bash", "PowerShell", "Command", "Run"], { noun: "command", did: counted("ran", "command") }],
  [["Grep", "Glob", "Search"], { noun: "call", did: repeated("searched") }],
  [["WebSearch", "Web search"], { noun: "call", did: repeated("searched the web") }],
  [["WebFetch", "Fetch"], { noun: "call", did: counted("fetched", "page") }],
  [["Agent", "Task", "task"], { noun: "subagent", did: counted("ran", "subagent") }],
  // Codex has a call for each thing that it does with one.
  [["Subagent"], { noun: "call", did: () => "worked with subagents" }],
];

const own = (does: string, did: Kind["did"]) => ({ does, kind: { noun: "call", did } });
const UPDATE_SLATE = own("update the slate", () => "updated the slate");

const OWN_TOOLS = new Map([
  ["thread_start", own("start a sub-thread", counted("started", "sub-thread"))],
  ["thread_send", own("message a sub-thread", (amount) => `sent ${count(amount, "message")} to sub-threads`)],
  ["thread_list", own("list the sub-threads", () => "listed the sub-threads")],
  ["slate_read", own("read the slate", () => "read the slate")],
  ["slate_write", UPDATE_SLATE],
  ["slate_patch", UPDATE_SLATE],
  ["checkpoint_create", own("save a checkpoint", counted("saved", "checkpoint"))],
  ["checkpoint_restore", own("restore a checkpoint", counted("restored", "checkpoint"))],
  ["undo_last_edit", own("undo the last edit", counted("undid", "edit"))],
]);

/** As Claude Code, Codex, OpenCode, Cursor and other ACP agents join the server's name with the tool's. */
const OWN_NAME = /^(?:mcp__respool__|respool: |respool_|respool-\w+: )(\w+)$|^(\w+) \(respool MCP Server\)$/;
const BY_SUBAGENT = /^Subagent: | \(subagent\)$/;

function ownTool(name: string) {
  const [, first, second] = OWN_NAME.exec(name) ?? [];
  return OWN_TOOLS.get(first ?? second ?? "");
}

/** An ACP call whose title has spaces is named "Tool", and has that title as its summary. */
function fullName({ name, summary }: Tool): string {
  return name === "Tool" && ownTool(summary) ? summary : name.replace(BY_SUBAGENT, "");
}

function withoutPrefix(name: string): string {
  return name.replace(/^mcp__(.+?)__/, "$1: ");
}

export function kindOf(tool: Tool): Kind {
  const name = fullName(tool);
  return ownTool(name)?.kind ?? KINDS.find(([names]) => names.includes(name))?.[1] ?? OTHER;
}

/** What a call's line says. */
export function callWords(tool: Tool): { name: string; summary: string } {
  const name = fullName(tool);
  const words = capitalize(ownTool(name)?.does ?? "") || withoutPrefix(name);
  return {
    name: BY_SUBAGENT.test(tool.name) ? `Subagent: ${words}` : words,
    summary: ownTool(name) && ownTool(tool.summary) ? "" : tool.summary,
  };
}

/** An approval's question, in which a tool may be named as its agent knows it. */
export function requestTitle(title: string): string {
  return title.replace(/^(A subagent asks: )?(Use|Allow) (.+)\?$/, (_, asker = "", verb, name) => {
    const does = ownTool(name)?.does;
    return `${asker}${does ? capitalize(does) : `${verb} ${withoutPrefix(name)}`}?`;
  });
}
