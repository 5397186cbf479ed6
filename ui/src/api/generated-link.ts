// Generated from the Rust types by: RESPOOL_UPDATE_TYPES=1 cargo test --lib typescript

export type Computer = { id: string, name: string, link: Link, question: SshQuestion | null, };

export type HostAge = "same" | "older" | "newer";

export type Link = { "state": "connecting", problem: Problem | null, } | { "state": "connected", connection: number, version: string, age: HostAge, notice: string | null, calls: Array<string>, } | { "state": "missing", message: string, } | { "state": "copying", sent: number, total: number, } | { "state": "down", problem: Problem, retryAt: number | null, };

export type Problem = {
/**
 * The cause, then the way out.
 */
message: string,
/**
 * What `ssh` said.
 */
details: string | null,
/**
 * What to run on that computer.
 */
command: string | null, };

export type SshQuestion = { id: number, kind: SshQuestionKind,
/**
 * In the words of `ssh`, or of the server.
 */
text: string, };

export type SshQuestionKind = "secret" | "yesOrNo" | "notice";
