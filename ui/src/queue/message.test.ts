import { expect, test } from "vitest";
import type { Message, TurnStatus } from "../api/generated";
import { describeMessage } from "./message";

const FOR_THE_MODEL = "what the model reads";
const sender = { id: "child", title: "Tests (“all”)" };
const report = (status: TurnStatus, error: string | null, reply: string) =>
  describeMessage(FOR_THE_MODEL, { startedBy: "report", sender, message: { type: "report", status, error, reply } });
const press = (message: Message | null) =>
  describeMessage(FOR_THE_MODEL, { startedBy: "slate", sender: null, message });

test("a report shows its reply, and how the turn ended unless it simply finished", () => {
  expect(report("completed", null, "Its reply:\n\nfine")).toMatchObject({
    sender: sender.title,
    ending: undefined,
    body: "Its reply:\n\nfine",
  });
  expect(report("failed", "status (3).\nRetry", "")).toMatchObject({ ending: "failed (status (3). Retry)", body: "" });
  expect(report("failed", null, "")?.ending).toBe("failed");
  expect(report("stopped", "Respool quit", "half")).toMatchObject({ ending: "was stopped", body: "half" });
});

test("a slate message shows its button, its text and any values", () => {
  const message = { type: "slate", label: "Go", text: "Ship\n\nit", values: { a: "b" } } as const;
  expect(press(message)).toMatchObject({ sender: "Go", body: "Ship\n\nit", values: '{"a":"b"}' });
  expect(press({ ...message, values: {} })?.values).toBeUndefined();
});

test("a prompt without a message, such as one that was edited, shows whole", () => {
  expect(describeMessage("my own words", { startedBy: "report", sender, message: null })?.body).toBe("my own words");
  expect(press(null)).toMatchObject({ sender: undefined, body: FOR_THE_MODEL, values: undefined });
});
