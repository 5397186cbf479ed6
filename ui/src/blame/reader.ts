// Asks who wrote the lines of the files in view, one file at a time.

import { call } from "../api/calls";
import { coalesce } from "../api/coalesce";
import { isLinkError, toApiError } from "../api/errors";
import type { Blame, LineAuthor, Side, ThreadId } from "../api/generated";
import { count } from "../parts/lib/format";
import { sentence } from "../parts/lib/sentence";

/** The answer has an entry for each line, so for more it would hold up the link. */
const MOST_LINES = 50_000;

/** One version of a file. Whoever reads files keeps the same object for as long as the text is the same. */
export type Text = Extract<Side, { type: "text" }>;

export interface ShownFile {
  path: string;
  text: Text;
  /** Absent: the file as it is now. */
  checkpoint?: string;
}

/** The author of each line, or the sentence that says why there are none. */
export type Authors = { lines: LineAuthor[]; problem?: undefined } | { lines?: undefined; problem: string };

/** An answer belongs to the text that it was asked for, so no other version of the file can be given it. */
export class AuthorsReader {
  readonly #answers = new WeakMap<Text, Authors>();
  #asked = new WeakSet<Text>();
  #wanted: ShownFile[] = [];
  readonly #threadId: ThreadId;
  readonly #onRead: () => void;

  constructor(threadId: ThreadId, onRead: () => void) {
    this.#threadId = threadId;
    this.#onRead = onRead;
  }

  authorsOf(text: Text): Authors | undefined {
    return this.#answers.get(text);
  }

  want(files: ShownFile[]) {
    this.#wanted = files;
    if (this.#due()) this.#readAll();
  }

  /** The answers stay until new ones have come. */
  doubt() {
    this.#asked = new WeakSet();
    this.#readAll();
  }

  /** A file without an answer goes first, or constant doubt would keep the last ones waiting. */
  #due(): ShownFile | undefined {
    const due = this.#wanted.filter(({ text }) => !this.#asked.has(text));
    return due.find(({ text }) => !this.#answers.has(text)) ?? due[0];
  }

  readonly #readAll = coalesce(async () => {
    for (let file = this.#due(); file; file = this.#due()) {
      this.#asked.add(file.text);
      this.#answers.set(file.text, await this.#read(file));
      this.#onRead();
    }
  });

  async #read({ path, text, checkpoint }: ShownFile): Promise<Authors> {
    const lines = countLines(text.text);
    if (lines > MOST_LINES)
      return { problem: `Authors are shown only for files of up to ${count(MOST_LINES, "line")}.` };
    try {
      const blame = await call("history/blame", { threadId: this.#threadId, path, checkpoint });
      if (blame.problem) return { problem: sentence(blame.problem) };
      const fits = blame.lines.length === lines && (checkpoint !== undefined || (await this.#isStill(path, text)));
      if (fits) return { lines: authorOfEachLine(blame) };
      return this.#answers.get(text) ?? { problem: "The file changed while its authors were being read." };
    } catch (thrown) {
      const error = toApiError(thrown);
      if (!isLinkError(error)) return { problem: sentence(error.message) };
      return this.#answers.get(text) ?? { problem: "The authors show once the link is back." };
    }
  }

  /** An edit can keep the number of lines, and be in the answer before it is on screen. Git may convert line ends. */
  async #isStill(path: string, { text }: Text): Promise<boolean> {
    const { content } = await call("file/read", { threadId: this.#threadId, path });
    return content?.type === "text" && content.text.replaceAll("\r", "") === text.replaceAll("\r", "");
  }
}

function authorOfEachLine({ lines, authors }: Blame): LineAuthor[] {
  return lines.map(({ author }) => authors[author] as LineAuthor);
}

/** As the engine counts: only `\n` ends a line. */
function countLines(text: string): number {
  let lines = 0;
  for (let start = 0; start < text.length; lines++) start = text.indexOf("\n", start) + 1 || text.length;
  return lines;
}
