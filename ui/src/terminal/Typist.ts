import { toApiError } from "../api/errors";
import type { ApiError } from "../api/generated";

const MOST_BYTES_AT_ONCE = 256_000;
const SLOW_MS = 2000;

export interface TypingReports {
  /** Whether something has been on its way for long. */
  slow(isSlow: boolean): void;
  /** With it went all that waited behind it. */
  lost(error: ApiError): void;
}

/** Takes what is typed to the host. Calls can overtake each other, so there is one at a time, and none is made twice. */
export class Typist {
  private waiting = "";
  private isSending = false;

  constructor(
    private readonly write: (base64: string) => Promise<unknown>,
    private readonly reports: TypingReports,
  ) {}

  /** `binary` has a character for each byte. */
  type(binary: string) {
    this.waiting += binary;
    if (!this.isSending) this.send();
  }

  private async send() {
    this.isSending = true;
    while (this.waiting) {
      const batch = this.waiting.slice(0, MOST_BYTES_AT_ONCE);
      this.waiting = this.waiting.slice(batch.length);
      const timer = setTimeout(this.reports.slow, SLOW_MS, true);
      try {
        await this.write(btoa(batch));
      } catch (thrown) {
        // The end of a command without its start may be another command.
        this.waiting = "";
        this.reports.lost(toApiError(thrown));
      }
      clearTimeout(timer);
    }
    this.isSending = false;
    this.reports.slow(false);
  }
}
