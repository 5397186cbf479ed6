import { expect, test } from "vitest";
import { messageIn } from "./message";

const sender = { id: "child", title: "Tests (“all”)" };
const report = (rest: string) =>
  messageIn({ text: `The sub-thread “${sender.title}” (child) ${rest}`, startedBy: "report", sender });

test("a report shows its reply and any mishap, and one that was edited shows whole", () => {
  expect(report("has finished. Its reply:\n\nIts reply:\n\nfine")).toMatchObject({
    ending: undefined,
    body: "Its reply:\n\nfine",
  });
  expect(report("failed (status (3). Retry). It gave no reply.")).toMatchObject({
    ending: "failed (status (3). Retry)",
    body: "",
  });
  expect(messageIn({ text: "my own words", startedBy: "report", sender })?.body).toBe("my own words");
});

test("a slate message is parted from its values", () => {
  const text = 'I pressed “Go” on the slate.\n\nShip\n\nit\n\nThe slate\'s values: {"a":"b"}';
  expect(messageIn({ text, startedBy: "slate", sender: null })).toMatchObject({
    sender: "Go",
    body: "Ship\n\nit",
    values: '{"a":"b"}',
  });
});
