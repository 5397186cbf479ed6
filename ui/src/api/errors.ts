import type { ApiError } from "./generated";

/** Tauri's own failures arrive as strings, and bugs as `Error`s. The user is told of both like any refusal. */
export function toApiError(thrown: unknown): ApiError {
  if (typeof thrown === "object" && thrown !== null && "data" in thrown) return thrown as ApiError;
  const message = thrown instanceof Error ? thrown.message : String(thrown);
  return { code: -32603, message, data: { code: "internal", threads: [], paths: [] } };
}
