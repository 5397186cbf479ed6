// Runs OpenCode, and answers the first of each call as OpenCode does when its ACP side loses one to its HTTP side.
// A prompt with "always-lost" never arrives. One with "then-refused" arrives, and gets the same answer when it is done.

import { spawn } from "node:child_process";
import { createInterface } from "node:readline";

const LOSABLE = ["session/new", "session/resume", "session/prompt"];
const error = { code: -32603, message: "Internal error: OpenCode service failure", data: { service: "session" } };
const refuse = (id) => console.log(JSON.stringify({ jsonrpc: "2.0", id, error }));

const [program, ...options] = process.argv.slice(2);
const real = spawn(program, options, { stdio: ["pipe", "pipe", "inherit"] });
real.on("close", (code) => process.exit(code ?? 1));
const [lost, refused] = [new Set(), new Set()];

createInterface({ input: process.stdin })
  .on("line", (line) => {
    const { id, method, params } = JSON.parse(line);
    const call = JSON.stringify([method, params]);
    if (line.includes("then-refused")) refused.add(id);
    else if (LOSABLE.includes(method) && (!lost.has(call) || line.includes("always-lost"))) {
      lost.add(call);
      return refuse(id);
    }
    real.stdin.write(`${line}\n`);
  })
  .on("close", () => real.stdin.end());

createInterface({ input: real.stdout }).on("line", (line) => {
  const { id, method } = JSON.parse(line);
  if (!method && refused.has(id)) refuse(id);
  else console.log(line);
});
