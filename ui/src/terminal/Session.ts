// One terminal as the window shows it. This module brings xterm.js with it, so it is loaded on first use.

import "@xterm/xterm/css/xterm.css";
import { FitAddon } from "@xterm/addon-fit";
import { SearchAddon } from "@xterm/addon-search";
import { Unicode11Addon } from "@xterm/addon-unicode11";
import { Terminal as Xterm } from "@xterm/xterm";
import { createStore } from "zustand";
import type { ComputerId } from "../api/backend";
import { call } from "../api/calls";
import { coalesce } from "../api/coalesce";
import { toApiError, unlessLinkError } from "../api/errors";
import type { ApiError, Terminal, TerminalId, ThreadId } from "../api/generated";
import { computerOf } from "../api/threadIds";
import { chordOf } from "../parts/lib/chord";
import { focusComposer } from "../parts/lib/focus";
import { attempt } from "../parts/refusals/attempt";
import { useLastSize } from "../parts/terminals/store";
import { toBinary } from "./bytes";
import { isReport, pastable } from "./codes";
import { Feed } from "./Feed";
import { COPY, isWindowKey, PASTE } from "./keys";
import { addLinks } from "./links";
import { Typist } from "./Typist";
import { DARK, looks } from "./theme";

const SCROLLBACK_LINES = 5000;
/** xterm lets the page draw only between two writes. */
const BYTES_PER_WRITE = 16_000;
/** Ends a code that was cut in two, and its colours. */
const RECOVER = "\x18\x1b[0m";
const GAP = "\r\n\x1b[2m… output that is no longer kept …\x1b[0m\r\n";

interface State {
  hasSelection?: boolean;
  /** Where the link under the pointer leads. */
  target?: string;
  isSlow?: boolean;
  /** Why some typing did not arrive, until the line that it was part of is ended. */
  typingError?: ApiError;
  readError?: ApiError;
}

export class Session {
  readonly state = createStore<State>(() => ({}));
  readonly search = new SearchAddon();
  readonly xterm: Xterm;
  readonly feed: Feed;
  hasEnded = false;

  private readonly element = document.createElement("div");
  private readonly fitter = new FitAddon();
  private readonly typist: Typist;
  private readonly address: { computer: ComputerId; terminalId: TerminalId };
  private isReplaying = false;
  /** History is shown at the size that it was printed for, and only then fitted. */
  private mayFit: boolean;
  private mayBeGarbled = false;

  constructor(
    private threadId: ThreadId,
    { id, columns, rows }: Terminal,
    isNew: boolean,
  ) {
    const address = { computer: computerOf(threadId), terminalId: id };
    const set = this.state.setState;
    this.address = address;
    this.mayFit = isNew;
    // No addon for the clipboard is loaded and no window operation is allowed, so output can reach neither.
    this.xterm = new Xterm({
      ...looks(),
      cols: columns,
      rows,
      fontSize: 12.5,
      lineHeight: 1.15,
      scrollback: SCROLLBACK_LINES,
      minimumContrastRatio: 4.5,
      overviewRuler: { width: 8 },
      allowProposedApi: true,
    });
    this.typist = new Typist((data) => call("terminal/write", { ...address, data }), {
      slow: (isSlow) => set({ isSlow }),
      lost: (typingError) => set({ typingError }),
    });
    this.feed = new Feed(
      (from) => call("terminal/read", { ...address, from }),
      {
        show: (bytes, isHistory) => this.show(bytes, isHistory),
        skip: () => this.skip(),
        caughtUp: () => this.caughtUp(),
        fail: (thrown) => set({ readError: unlessLinkError(toApiError(thrown)) }),
      },
      isNew,
    );

    for (const addon of [this.fitter, this.search, new Unicode11Addon()]) this.xterm.loadAddon(addon);
    this.xterm.unicode.activeVersion = "11";
    addLinks(
      this.xterm,
      () => this.threadId,
      (target) => set({ target }),
    );
    this.xterm.attachCustomKeyEventHandler((event) => this.isForProgram(event));
    this.xterm.onData((data) => this.type(data));
    this.xterm.onBinary((binary) => this.typist.type(binary));
    this.xterm.onSelectionChange(() => set({ hasSelection: this.xterm.hasSelection() }));
    this.element.addEventListener("paste", (event) => this.takePaste(event), { capture: true });
    DARK.addEventListener("change", this.repaint);
    this.feed.catchUp();
  }

  /** Shows it in `frame`, at that one's size. Returns the function that takes it out, after which it still listens. */
  attach(frame: HTMLElement, threadId: ThreadId): () => void {
    this.threadId = threadId;
    frame.append(this.element);
    if (!this.xterm.element) this.xterm.open(this.element);
    const observer = new ResizeObserver(() => this.fit());
    observer.observe(frame);
    this.fit();
    return () => {
      observer.disconnect();
      this.element.remove();
      this.state.setState({ target: undefined });
    };
  }

  dispose() {
    this.feed.stop();
    DARK.removeEventListener("change", this.repaint);
    this.xterm.dispose();
  }

  type(data: string) {
    // Whoever asked has long stopped waiting, and the answer would be typed into the shell.
    if (this.hasEnded || (this.isReplaying && isReport(data))) return;
    if (data === "\r" || data === "\x03") this.state.setState({ typingError: undefined });
    this.typist.type(toBinary(data));
  }

  copy() {
    const text = this.xterm.getSelection();
    if (text) attempt("Could not copy", () => navigator.clipboard.writeText(text));
  }

  paste(text: string) {
    this.xterm.paste(pastable(text));
  }

  private takePaste(event: ClipboardEvent) {
    event.preventDefault();
    event.stopPropagation();
    this.paste(event.clipboardData?.getData("text/plain") ?? "");
  }

  private isForProgram(event: KeyboardEvent): boolean {
    const chord = event.type === "keydown" ? chordOf(event) : undefined;
    if (!chord || chord === "Shift+PageUp" || chord === "Shift+PageDown") return true;
    if (chord === COPY) {
      event.preventDefault();
      this.copy();
    }
    if (this.hasEnded && chord === "Escape") focusComposer();
    // The web view itself turns its key for pasting into a paste.
    if (this.hasEnded || chord === COPY || chord === PASTE || isWindowKey(chord)) return false;
    event.stopPropagation();
    return true;
  }

  private async show(bytes: Uint8Array, isHistory: boolean) {
    this.isReplaying = isHistory;
    for (let at = 0; at < bytes.length; at += BYTES_PER_WRITE)
      this.xterm.write(bytes.subarray(at, at + BYTES_PER_WRITE));
    await new Promise<void>((parsed) => this.xterm.write("", parsed));
    this.mayBeGarbled ||= isHistory && this.xterm.buffer.active.type === "alternate";
    this.isReplaying = false;
    if (this.state.getState().readError) this.state.setState({ readError: undefined });
  }

  private skip() {
    const isFullScreen = this.xterm.buffer.active.type === "alternate";
    this.xterm.write(isFullScreen ? RECOVER : RECOVER + GAP);
    // With the start of its history gone, there is no telling whether a program has the whole screen.
    this.mayBeGarbled ||= isFullScreen || !this.mayFit;
    if (isFullScreen && this.mayFit) this.tellSize();
  }

  private caughtUp() {
    this.mayFit = true;
    this.state.setState({ readError: undefined });
    this.fit();
    // Also if it is unchanged here, since a change may have gone with the link.
    this.tellSize();
  }

  private fit() {
    if (!this.mayFit || !this.element.isConnected) return;
    const { cols, rows } = this.xterm;
    this.fitter.fit();
    if (cols !== this.xterm.cols || rows !== this.xterm.rows) this.tellSize();
    useLastSize.setState({ columns: this.xterm.cols, rows: this.xterm.rows });
  }

  private readonly tellSize = coalesce(async () => {
    const { cols: columns, rows } = this.xterm;
    const resize = (to: number) => call("terminal/resize", { ...this.address, columns, rows: to });
    const redraws = this.mayBeGarbled;
    this.mayBeGarbled = false;
    try {
      // Nothing but a change of size makes every program draw all of its screen again.
      if (redraws) await resize(rows + 1);
      await resize(rows);
    } catch {
      // The terminal has gone, or its link has, and then the size is told again once that is back.
      this.mayBeGarbled ||= redraws;
    }
  });

  private readonly repaint = () => {
    this.xterm.options = looks();
  };
}
