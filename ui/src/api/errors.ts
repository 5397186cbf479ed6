import type { ApiError } from "./generated";

/** Tauri's own failures arrive as strings, and bugs as `Error`s. The user is told of both like any refusal. */
export function toApiError(thrown: unknown): ApiError {
  if (typeof thrown === "object" && thrown !== null && "data" in thrown) return thrown as ApiError;
  const message = thrown instanceof Error ? thrown.message : String(thrown);
  return { code: -32603, message, data: { code: "internal", threads: [], paths: [] } };
}

/** The call was sent and the link dropped, so whether it happened is not known. */
export function isLinkLost(error: ApiError): boolean {
  return error.data.code === "linkLost";
}

export function isLinkError(error: ApiError): boolean {
  return error.data.code === "unreachable" || isLinkLost(error);
}

/** For what is read again once the link is back. Until then the link's own notice says what is wrong. */
export function unlessLinkError(error: ApiError | undefined): ApiError | undefined {
  return error && isLinkError(error) ? undefined : error;
}
