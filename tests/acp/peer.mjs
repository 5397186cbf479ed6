#!/usr/bin/env node
// A scripted ACP agent. Given `acp` it acts as Cursor is reported to, and given `--plain` it offers the bare minimum.
//
// Each line of a prompt after the first is a step, in JSON. All that the client sends is added to ~/heard.
import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { appendFileSync, existsSync, mkdirSync, writeFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";

const mode = process.argv[2];
const isCursor = mode === "acp";
const home = (path) => `${process.env.HOME}/${path}`;
const isSignedOut = () => existsSync(home("signed-out"));

if (mode === "--version" || mode === "status") {
  const status = isSignedOut() ? "Not logged in" : "Logged in as someone@example.invalid";
  console.log(mode === "status" ? status : "2026.10.14-abc");
  process.exit();
}

const send = (message) => console.log(JSON.stringify({ jsonrpc: "2.0", ...message }));
const waiting = new Map();
let requests = 0;
let authenticated = !isCursor;
let model = "default[]";
let mcpServers;
let cancel = () => {};

const request = (method, params) =>
  new Promise((resolve) => {
    waiting.set(requests, resolve);
    send({ id: requests++, method, params });
  });
const update = (sessionId, update) => send({ method: "session/update", params: { sessionId, update } });
const say = (sessionId, text) =>
  update(sessionId, { sessionUpdate: "agent_message_chunk", content: { type: "text", text } });

function configOptions() {
  const options = ["default[]", "composer[fast=true]"].map((value) => ({ value, name: value.split("[")[0] }));
  return isCursor ? [{ id: "model", category: "model", type: "select", currentValue: model, options }] : undefined;
}

// Calls a tool of the session's MCP server, and returns its text, or what the server said as it ended.
async function callTool(params, changedEnv) {
  const { command, args, env } = mcpServers[0];
  const given = Object.fromEntries(env.map(({ name, value }) => [name, value]));
  const server = spawn(command, args, { env: { ...given, ...changedEnv } });
  const tell = (message) => server.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
  const clientInfo = { name: "peer", version: "1" };
  const lastWords = text(server.stderr);
  tell({ id: 1, method: "initialize", params: { protocolVersion: "2025-06-18", capabilities: {}, clientInfo } });
  for await (const line of createInterface({ input: server.stdout })) {
    const { id, result } = JSON.parse(line);
    if (id === 2) {
      server.stdin.end();
      return result.content[0].text;
    }
    tell({ method: "notifications/initialized" });
    tell({ id: 2, method: "tools/call", params });
  }
  return lastWords;
}

function open(sessionId, servers) {
  if (!authenticated) throw { code: -32000, message: "Authentication required" };
  mcpServers = servers;
  const availableCommands = [{ name: "review", description: "Review the changes" }];
  setTimeout(() => update(sessionId, { sessionUpdate: "available_commands_update", availableCommands }));
  return { sessionId, configOptions: configOptions() };
}

const methods = {
  initialize: () => ({
    protocolVersion: 1,
    agentCapabilities: isCursor ? { loadSession: true, promptCapabilities: { image: true } } : {},
    agentInfo: isCursor ? undefined : { name: "plain", version: "1.2.3" },
  }),
  authenticate() {
    if (isSignedOut()) return new Promise(() => {});
    authenticated = true;
    return {};
  },
  "session/new": ({ mcpServers }) => open(randomUUID(), mcpServers),
  "session/load"({ sessionId, mcpServers }) {
    const opened = open(sessionId, mcpServers);
    if (existsSync(home("busy"))) throw { code: -32603, message: "Internal error", data: "the store is locked" };
    if (!existsSync(home(`sessions/${sessionId}`))) throw { code: -32602, message: "Invalid params" };
    say(sessionId, "replayed");
    return opened;
  },
  "session/set_config_option"({ value }) {
    model = value;
    return { configOptions: configOptions() };
  },
  "session/cancel": () => cancel(),
  async "session/prompt"({ sessionId, prompt }) {
    mkdirSync(home("sessions"), { recursive: true });
    writeFileSync(home(`sessions/${sessionId}`), "");
    const cancelled = new Promise((resolve) => (cancel = resolve));
    const [name, ...steps] = prompt[0].text.split("\n");
    for (const step of steps.map((line) => JSON.parse(line))) {
      if (step.update) update(sessionId, step.update);
      if (step.request) await request(step.request, step.params);
      if (step.tool) say(sessionId, await callTool(step.tool, step.env));
      if (step.write) writeFileSync(step.write, step.text);
      if (step.print) console.log(step.print);
      if (step.spawn) spawn("sh", ["-c", step.spawn], { stdio: "ignore", detached: step.detached });
      if (step.result) return step.result;
      if (step.error) throw step.error;
      if (step.hang) return step.deaf ? new Promise(() => {}) : cancelled.then(() => ({ stopReason: "cancelled" }));
      if (step.lastWords) {
        say(sessionId, step.lastWords);
        return { stopReason: "end_turn" };
      }
    }
    for (const piece of ["done: ", name]) say(sessionId, piece);
    return { stopReason: "end_turn" };
  },
};

createInterface({ input: process.stdin }).on("line", async (line) => {
  appendFileSync(home("heard"), `${line}\n`);
  const { id, method, params } = JSON.parse(line);
  if (!method) return waiting.get(id)();
  try {
    if (!methods[method]) throw { code: -32601, message: "Method not found" };
    const result = await methods[method](params);
    if (id !== undefined) send({ id, result });
  } catch (error) {
    send({ id, error });
  }
});

// Cursor outlives its input.
setInterval(() => {}, 60_000);
