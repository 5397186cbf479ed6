import { expect, test } from "vitest";
import { sentence } from "./sentence";

test.each([
  ["this thread is working; stop its turn first", "This thread is working; stop its turn first."],
  ["stop the threads under this one first: “Why?”", "Stop the threads under this one first: “Why?”."],
  ["nothing was changed:\nlocked: it is read-only\n", "Nothing was changed:\nlocked: it is read-only."],
  ["It is one already.", "It is one already."],
  ["", ""],
])("%j is shown as %j", (message, shown) => expect(sentence(message)).toBe(shown));

test.each(["src/a is gone", "a.txt is gone", "notes: is gone", "git has moved", "`limit` is 0", "“docs” works"])(
  "the name that opens %j keeps its spelling",
  (message) => expect(sentence(message)).toBe(`${message}.`),
);
