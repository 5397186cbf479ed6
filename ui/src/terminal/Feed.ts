import type { TerminalOutput } from "../api/generated";
import { fromBase64 } from "./bytes";

type Piece = Pick<TerminalOutput, "from" | "next" | "data">;
export type News = Omit<Piece, "data"> & { data: string | null };

export interface Screen {
  /** Resolves once the bytes have been parsed. History is what was printed while the window was not listening. */
  show(bytes: Uint8Array, isHistory: boolean): Promise<void>;
  /** Output is missing here, since the host no longer keeps it. */
  skip(): void;
  /** All history has been shown, of which there may have been none. */
  caughtUp(): void;
  /** A read failed. The next news or `catchUp` tries again. */
  fail(thrown: unknown): void;
}

/** Brings a terminal's output to the screen once and in order, and no faster than the screen takes it. */
export class Feed {
  private next = 0;
  private end = 0;
  /** What came with the notifications, and has not been shown yet. */
  private told: Piece[] = [];
  private historyEnd = 0;
  private state: "behind" | "replaying" | "live" | "stopped" = "live";
  private isPumping = false;

  constructor(
    private readonly read: (from: number) => Promise<TerminalOutput>,
    private readonly screen: Screen,
    /** A program that has just started still waits for the answers to what it asked, so its output is no history. */
    private isNew: boolean,
  ) {}

  /** At the start, and whenever notifications may have been missed. */
  catchUp() {
    if (this.state !== "stopped") this.state = "behind";
    this.pump();
  }

  hear({ from, next, data }: News) {
    if (from === 0) [this.isNew, this.historyEnd] = [this.state === "behind", 0];
    this.end = Math.max(this.end, next);
    if (data !== null) this.told.push({ from, next, data });
    this.pump();
  }

  stop() {
    this.state = "stopped";
  }

  private async pump() {
    if (this.isPumping) return;
    this.isPumping = true;
    try {
      while (this.state === "behind" || (this.state !== "stopped" && this.next < this.end)) await this.step();
    } catch (thrown) {
      this.told = [];
      this.screen.fail(thrown);
    } finally {
      this.isPumping = false;
    }
  }

  private async step() {
    this.told = this.told.filter(({ next }) => next > this.next);
    const told = this.state === "behind" ? undefined : this.told.find(({ from }) => from <= this.next);
    const { from, next, data } = told ?? (await this.fetch());
    if (this.state === "stopped") return;
    if (from > this.next) this.screen.skip();
    const start = Math.max(from, this.next);
    const bytes = fromBase64(data).subarray(start - from);
    const old = Math.max(0, this.historyEnd - start);
    this.next = Math.max(next, this.next);
    if (old > 0) await this.screen.show(bytes.subarray(0, old), true);
    if (this.state === "replaying" && this.next >= this.historyEnd) {
      this.state = "live";
      this.screen.caughtUp();
    }
    if (old < bytes.length) await this.screen.show(bytes.subarray(old), false);
  }

  private async fetch(): Promise<Piece> {
    const wasBehind = this.state === "behind";
    const isOwed = this.next < this.end;
    const output = await this.read(this.next);
    // Or a faulty host would be asked without end.
    if (output.next <= this.next && (isOwed || output.end > this.next)) throw new Error("The host sent no output.");
    this.end = Math.max(this.end, output.end);
    if (wasBehind && this.state === "behind") {
      this.historyEnd = this.isNew ? 0 : output.end;
      [this.state, this.isNew] = ["replaying", false];
    }
    return output;
  }
}
